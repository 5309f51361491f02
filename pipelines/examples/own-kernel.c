/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* An application with a cl_context, a queue and a kernel of its own. It takes each blurred frame
 * from appsink as a cl_mem, inverts it into another, and gives that to appsrc, where clstats
 * measures it. No frame comes back to the host, and only clstats waits for the device. */
#include <gst/app/app.h>
#include <gst/cl/cl.h>
#include <stdlib.h>

#define CAPS "video/x-raw,format=GRAY8,width=640,height=480,framerate=30/1"
#define PIPELINE \
  "videotestsrc num-buffers=10 pattern=ball ! " CAPS " ! clgaussian sigma=2 " \
  "! appsink name=sink sync=false async=false " \
  "appsrc name=source format=time caps=" CAPS " ! clstats ! fakesink async=false"

static const char *program_text =
    "kernel void invert (global const uchar *source, uint offset, global uchar *target)\n"
    "{\n"
    "  target[get_global_id (0)] = 255 - source[offset + get_global_id (0)];\n"
    "}\n";

static struct {
  cl_context handle;
  cl_command_queue queue;
  cl_kernel kernel;
  GstCLContext *context;
} app;

static GError *error;

static void
check (gboolean is_ok)
{
  if (!is_ok) {
    g_printerr ("%s\n", error->message);
    exit (EXIT_FAILURE);
  }
}

static void
set_up_opencl (void)
{
  g_autoptr (GstCLDevice) device = gst_cl_device_select (g_getenv ("GST_CL_DEVICE"), &error);
  cl_int status;

  check (device != NULL);
  app.handle = clCreateContext (NULL, 1, &device->id, NULL, NULL, &status);
  check (gst_cl_check (status, "clCreateContext", &error));
  app.queue = clCreateCommandQueue (app.handle, device->id, 0, &status);
  check (gst_cl_check (status, "clCreateCommandQueue", &error));

  cl_program program = clCreateProgramWithSource (app.handle, 1, &program_text, NULL, NULL);

  check (GST_CL_CALL (&error, clBuildProgram, program, 0, NULL, "", NULL, NULL));
  app.kernel = clCreateKernel (program, "invert", NULL);
  clReleaseProgram (program);

  app.context = gst_cl_context_new_from_queue (app.queue, &error);
  check (app.context != NULL);
}

static GstBuffer *
invert (GstBuffer *frame)
{
  GstCLAccess source;
  cl_event done;

  check (gst_cl_buffer_begin_access (frame, app.context, GST_MAP_READ, &source, &error));

  cl_mem target = clCreateBuffer (app.handle, CL_MEM_READ_WRITE, source.size, NULL, NULL);
  cl_uint offset = source.offset;

  clSetKernelArg (app.kernel, 0, sizeof (cl_mem), &source.mem);
  clSetKernelArg (app.kernel, 1, sizeof offset, &offset);
  clSetKernelArg (app.kernel, 2, sizeof (cl_mem), &target);
  check (GST_CL_CALL (&error, clEnqueueNDRangeKernel, app.queue, app.kernel, 1, NULL, &source.size,
      NULL, source.n_events, source.events, &done));
  gst_cl_access_end (&source, done);

  GstBuffer *inverted =
      gst_cl_buffer_new_wrapped (app.context, 0, target, done, NULL, NULL, &error);

  check (inverted != NULL);
  gst_buffer_copy_into (inverted, frame, GST_BUFFER_COPY_TIMESTAMPS, 0, -1);
  clReleaseEvent (done);
  clReleaseMemObject (target);
  return inverted;
}

static GstFlowReturn
on_frame (GstAppSink *sink, gpointer source)
{
  g_autoptr (GstSample) sample = gst_app_sink_pull_sample (sink);

  return sample ? gst_app_src_push_buffer (source, invert (gst_sample_get_buffer (sample)))
                : GST_FLOW_FLUSHING;
}

static void
on_end (GstAppSink *sink, gpointer source)
{
  gst_app_src_end_of_stream (source);
}

/* Returns whether more messages are to come. */
static gboolean
read_message (GstBus *bus)
{
  g_autoptr (GstMessage) message = gst_bus_timed_pop (bus, GST_CLOCK_TIME_NONE);
  g_autoptr (GBytes) items = NULL;

  if (GST_MESSAGE_TYPE (message) == GST_MESSAGE_ERROR)
    gst_message_parse_error (message, &error, NULL);
  check (!error);
  if (gst_message_has_name (message, "clstats")) {
    gst_structure_get (gst_message_get_structure (message), "items", G_TYPE_BYTES, &items, NULL);
    g_print ("mean %.2f\n", ((const GstCLStatistics *) g_bytes_get_data (items, NULL))->mean);
  }
  return GST_MESSAGE_TYPE (message) != GST_MESSAGE_EOS;
}

int
main (int argc, char **argv)
{
  gst_init (&argc, &argv);
  set_up_opencl ();

  g_autoptr (GstElement) pipeline = gst_parse_launch (PIPELINE, &error);

  check (!error);

  g_autoptr (GstElement) sink = gst_bin_get_by_name (GST_BIN (pipeline), "sink");
  g_autoptr (GstElement) source = gst_bin_get_by_name (GST_BIN (pipeline), "source");
  g_autoptr (GstBus) bus = gst_element_get_bus (pipeline);
  g_autoptr (GstContext) wrapped = gst_cl_context_wrap (app.context, TRUE);
  g_autoptr (GstStructure) stats = NULL;

  gst_element_set_context (pipeline, wrapped);
  gst_app_sink_set_callbacks (GST_APP_SINK (sink),
      &(GstAppSinkCallbacks){ .eos = on_end, .new_sample = on_frame }, source, NULL);
  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  while (read_message (bus))
    continue;
  gst_element_set_state (pipeline, GST_STATE_NULL);

  g_object_get (app.context, "stats", &stats, NULL);
  gst_println ("%" GST_PTR_FORMAT, (gpointer) stats);
  gst_object_unref (app.context);
  clReleaseKernel (app.kernel);
  clReleaseCommandQueue (app.queue);
  clReleaseContext (app.handle);
  return EXIT_SUCCESS;
}
