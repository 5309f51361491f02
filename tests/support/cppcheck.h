/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The macros of GLib and GStreamer that cppcheck must know in order to parse the code. */
#define GST_PTR_FORMAT "p"
#define GST_TIME_FORMAT "s"
#define GST_START_TEST(name) static void name (int __i__)
#define GST_END_TEST
#define GST_CHECK_MAIN(name)
#define GST_PLUGIN_DEFINE(...)
#define G_GNUC_PRINTF(format, arguments)
#define G_DEFINE_ENUM_TYPE(...)
#define G_DEFINE_FLAGS_TYPE(...)
