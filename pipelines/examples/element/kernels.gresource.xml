<gresources>
  <!-- GST_CL_KERNEL_RESOURCES, and then a folder of this plugin's own -->
  <gresource prefix="/org/freedesktop/gstreamer/clvision/kernels/posterize">
    <file>posterize.cl</file>
  </gresource>
</gresources>
