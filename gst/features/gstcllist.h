/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Lists that kernels append to. Nothing is ever dropped: a list that overflows grows, and the
 * kernels run again.
 *
 *   do {
 *     gst_cl_list_begin (job, list, sizeof (Item));
 *     ...
 *   } while (!gst_cl_list_end (job, list));
 */
#pragma once

#include <gst/cl/cl.h>

/* Part of an element's state, so that it keeps its room. It starts as zeros. */
typedef struct {
  /* After the end: the items in no certain order, which the caller may change. */
  gpointer items;
  guint count;

  GstCLStorage *storage;
  gpointer copy; /* of the storage, on the host */
  gsize item_size;
  guint capacity, expected;
  guint32 start; /* of the storage's counter, which runs on from frame to frame */
  gboolean is_open;
} GstCLList;

void gst_cl_list_clear (GstCLList *self);
void gst_cl_list_begin (GstCLJob *job, GstCLList *self, gsize item_size);

/* LIST (name) in the kernel. */
void gst_cl_kernel_add_list (GstCLKernel *kernel, const GstCLList *list);

/* Waits, and reads the items. Returns FALSE if they did not fit. A failed job has none. */
gboolean gst_cl_list_end (GstCLJob *job, GstCLList *self);

/* Ends a list whose items stay on the device, at no cost: a kernel has called pass_on (self, next),
 * and @next has ended. */
gboolean gst_cl_list_end_behind (GstCLJob *job, GstCLList *self, const GstCLList *next);

/* A pixel's place as one number, which sorts in reading order. */
#define GST_CL_PLACE_X(place) ((gint) (0xffff & (place)))
#define GST_CL_PLACE_Y(place) ((gint) (0xffff & (place) >> 16))
