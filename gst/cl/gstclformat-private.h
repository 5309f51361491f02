/* SPDX-License-Identifier: LGPL-2.1-or-later */
#pragma once

#include "gstclformat.h"

/* Fails unless @structure is fixed. */
gboolean gst_cl_format_from_structure (GstCLFormat *format, const GstStructure *structure);
GstStructure *gst_cl_format_to_structure (const GstCLFormat *format);

/* An unknown range is full, as in videoconvert. */
gboolean gst_cl_format_is_limited (const GstCLFormat *format);

/* Whether chroma is subsampled in this direction, and lies between its two pixels. */
gboolean gst_cl_format_is_centred (const GstCLFormat *format, gboolean vertically);
