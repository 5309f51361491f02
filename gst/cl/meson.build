library_sources = files(
  'gstclbufferpool.c',
  'gstclcache.c',
  'gstclcaps.c',
  'gstclcolor.c',
  'gstclcommand.c',
  'gstclcontext.c',
  'gstclconvert.c',
  'gstcldebug.c',
  'gstcldevice.c',
  'gstclelement.c',
  'gstclerror.c',
  'gstclfile.c',
  'gstclfilter.c',
  'gstclformat.c',
  'gstclimage.c',
  'gstclinput.c',
  'gstcljob.c',
  'gstclkernel.c',
  'gstclmemory.c',
  'gstclmeta.c',
  'gstcloutput.c',
  'gstclprogram.c',
  'gstclresultmeta.c',
  'gstclrunner.c',
  'gstclscratch.c',
  'gstclsettings.c',
  'gstclshare.c',
  'gstclsource.c',
  'gstclstorage.c',
  'gstclstream.c',
)
library_kernels = ['convert.cl', 'levels.h', 'pixel.h', 'records.h', 'vector.h']

library_sources += gnome.compile_resources('kernels',
  configure_file(input: kernel_list, output: 'kernels.gresource.xml',
    configuration: {'FILES': '</file><file>'.join(library_kernels)}),
  source_dir: kernel_dir, c_name: 'gst_cl_library')

public_deps = [gst_dep, gst_video_dep, opencl_dep]
gstcl = shared_library('gstclvision-1.0', library_sources,
  include_directories: root_include,
  dependencies: [public_deps, gst_base_dep, gio_dep, m_dep],
  version: '0.1.0',
  install: true)
gstcl_dep = declare_dependency(link_with: gstcl,
  include_directories: root_include,
  dependencies: [public_deps, gio_dep, m_dep])
