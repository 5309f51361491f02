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
  GstCLStorage *storage;
  gsize item_size;
  gint count, capacity;
} GstCLList;

void gst_cl_list_clear (GstCLList *self);
void gst_cl_list_begin (GstCLJob *job, GstCLList *self, gsize item_size);

/* LIST (name) in the kernel. To only read a finished list, pass its storage. */
void gst_cl_kernel_add_list (GstCLKernel *kernel, const GstCLList *list);

/* Waits, and sets the count. Returns FALSE if the items did not fit. */
gboolean gst_cl_list_end (GstCLJob *job, GstCLList *self);

/* The items, in no certain order; free them with g_free. The count is 0 if the job has failed. */
gpointer gst_cl_list_read (GstCLJob *job, GstCLList *self);

/* A pixel's place as one number, which sorts in reading order. */
#define GST_CL_PLACE_X(place) ((gint) ((place) & 0xffff))
#define GST_CL_PLACE_Y(place) ((gint) ((place) >> 16 & 0xffff))
