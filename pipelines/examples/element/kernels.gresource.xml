<gresources>
  <!-- GST_CL_KERNEL_RESOURCES, and then a folder of this plugin's own -->
  <gresource prefix="/org/freedesktop/gstreamer/clvision/kernels/solarize">
    <file>solarize.cl</file>
  </gresource>
</gresources>
