/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* gst-cl-devices-1.0: lists the OpenCL devices, with the names that "device" takes. */
#include <gst/cl/cl.h>
#include <locale.h>
#include <stdlib.h>

static gboolean
selects (const gchar *selector, const GstCLDevice *device)
{
  g_autoptr (GstCLDevice) selected = gst_cl_device_select (selector, NULL);

  return selected && selected->id == device->id;
}

static void
print_device (const GstCLDevice *device, guint index, gboolean is_chosen)
{
  const gchar *names[] = { gst_cl_device_get_kind (device), device->name, device->platform };

  g_print ("%c %u: %s\n", is_chosen ? '*' : ' ', index, device->name);
  g_print ("     %s, %u compute units, buffers of up to %u MiB\n", gst_cl_device_get_kind (device),
      device->compute_units, (guint) (device->max_allocation >> 20));
  g_print ("     %s\n", device->driver);
  g_print ("     device=%u", index);
  for (gsize i = 0; i < G_N_ELEMENTS (names); i++) {
    if (selects (names[i], device))
      g_print (", device=\"%s\"", names[i]);
  }
  g_print ("\n");
}

static int
fail (const GError *error)
{
  g_printerr ("%s\n", error->message);
  return EXIT_FAILURE;
}

int
main (int argc, char **argv)
{
  g_autoptr (GOptionContext) options = g_option_context_new ("[DEVICE]");
  g_autoptr (GError) error = NULL;

  setlocale (LC_ALL, "");
  g_option_context_set_summary (options,
      "Lists the OpenCL devices, each with values that choose it in the property \"device\" and\n"
      "in GST_CL_DEVICE. A part of a name will do. A star marks the one that DEVICE chooses,\n"
      "or else the one that elements use by default.");
  g_option_context_add_group (options, gst_init_get_option_group ());
  if (!g_option_context_parse (options, &argc, &argv, &error))
    return fail (error);

  g_autoptr (GstCLDevice) chosen =
      gst_cl_device_select (argc > 1 ? argv[1] : g_getenv ("GST_CL_DEVICE"), &error);
  g_autoptr (GPtrArray) devices = chosen ? gst_cl_device_list (&error) : NULL;

  if (!devices)
    return fail (error);
  for (guint i = 0; i < devices->len; i++) {
    const GstCLDevice *device = devices->pdata[i];

    print_device (device, i, device->id == chosen->id);
  }
  return EXIT_SUCCESS;
}
