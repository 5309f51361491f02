/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Which caps an element takes and gives. Private to the library. */
#pragma once

#include "gstclsettings.h"

GstCaps *gst_cl_caps_new_template (const GstCLElementInfo *info, GstPadDirection direction);

/* The part of @filter, which may be NULL, that a sink pad with @caps takes. That includes GL
 * textures, unless @filter has something better. */
GstCaps *gst_cl_caps_offer (GstCaps *caps, GstCaps *filter);
gboolean gst_cl_caps_is_gl (const GstCaps *caps);

/* The output that the element would choose. It is the first input's format if this fails. */
gboolean gst_cl_caps_describe (const GstCLSettings *settings, const GstCLFormat *inputs,
    guint n_inputs, GstCLFormat *output, GError **error);

/* What may be on the other side when a pad of @direction has @caps, best first. @wanted is the
 * output for a fixed input, or NULL to have it worked out from that input alone. */
GstCaps *gst_cl_caps_transform (const GstCLSettings *settings, GstPadDirection direction,
    const GstCaps *caps, const GstCLFormat *wanted);

/* The member of @allowed that is nearest to @wanted, with @input's other fields. */
GstCaps *gst_cl_caps_fixate (const GstCLElementInfo *info, const GstCaps *input,
    const GstCLFormat *wanted, GstCaps *allowed);

/* The leading fixed ones of @inputs that can become one of @outputs. An output spells out defaults
 * that depend on the size, and an input must not be refused for leaving those out. */
GstCaps *gst_cl_caps_find_fitting (
    const GstCLSettings *settings, const GstCaps *inputs, const GstCaps *outputs);
