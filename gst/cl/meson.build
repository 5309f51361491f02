library_sources = files(
  'gstclaggregator.c',
  'gstclbuffer.c',
  'gstclbufferpool.c',
  'gstclcache.c',
  'gstclcaps.c',
  'gstclcolor.c',
  'gstclcommand.c',
  'gstclcontext.c',
  'gstclconvert.c',
  'gstclcopier.c',
  'gstcldebug.c',
  'gstcldevice.c',
  'gstclelement.c',
  'gstclerror.c',
  'gstclfences.c',
  'gstclfile.c',
  'gstclfilter.c',
  'gstclformat.c',
  'gstclimage.c',
  'gstclinput.c',
  'gstcljob.c',
  'gstclkernel.c',
  'gstcllaunch.c',
  'gstclmemory.c',
  'gstclmeta.c',
  'gstcloutput.c',
  'gstclpairing.c',
  'gstclprogram.c',
  'gstclrepeat.c',
  'gstclresultmeta.c',
  'gstclrunner.c',
  'gstclscratch.c',
  'gstclsettings.c',
  'gstclshare.c',
  'gstclsource.c',
  'gstclstorage.c',
  'gstclstream.c',
  'gstcltexture.c',
  'gstclvariant.c',
)
# Bindings get what an application needs to choose a device and to read results.
bound_headers = files('gstclcontext.h', 'gstcldevice.h', 'gstclmemory.h', 'gstclresultmeta.h')
public_headers = bound_headers + files(
  'cl.h',
  'gstclbuffer.h',
  'gstclconvert.h',
  'gstclelement.h',
  'gstclerror.h',
  'gstclfile.h',
  'gstclformat.h',
  'gstclimage.h',
  'gstcljob.h',
  'gstclkernel.h',
  'gstclmeta.h',
  'gstclprelude.h',
  'gstclproperty.h',
  'gstclsource.h',
  'gstcltexture.h',
)
library_kernels = ['convert.cl', 'copy.cl', 'grey.h', 'levels.h', 'parts.h', 'paste.cl', 'pixel.h', 'records.h',
                   'reorder.cl', 'texture.cl', 'vector.h']

library_sources += gnome.compile_resources('kernels',
  configure_file(input: kernel_list, output: 'kernels.gresource.xml',
    configuration: {'FILES': '</file><file>'.join(library_kernels)}),
  source_dir: kernel_dir, c_name: 'gst_cl_library')

public_deps = [gst_dep, gst_video_dep, opencl_dep]
gstcl = shared_library('gstclvision-1.0', library_sources,
  include_directories: root_include,
  dependencies: [public_deps, gst_base_dep, gio_dep, m_dep],
  gnu_symbol_visibility: 'hidden',
  version: meson.project_version(),
  install: true)
gstcl_dep = declare_dependency(link_with: gstcl,
  include_directories: root_include,
  dependencies: [public_deps, gio_dep, m_dep])
meson.override_dependency('gstclvision-1.0', gstcl_dep)

install_headers(public_headers, subdir: 'gstreamer-1.0/gst/cl')
import('pkgconfig').generate(gstcl,
  description: 'OpenCL devices, memory, results and base classes for GStreamer',
  libraries: public_deps,
  subdirs: 'gstreamer-1.0')

# The scanner runs a program that links the library, which sanitizers and cross builds rule out.
introspection = get_option('introspection').disable_auto_if(
  meson.is_cross_build() or get_option('b_sanitize') != 'none')
if (find_program('g-ir-scanner', required: introspection).found() and
    dependency('gobject-introspection-1.0', required: introspection).found())
  gnome.generate_gir(gstcl,
    sources: bound_headers,
    namespace: 'GstCL',
    nsversion: '1.0',
    identifier_prefix: 'GstCL',
    symbol_prefix: 'gst_cl',
    header: 'gst/cl/cl.h',
    export_packages: 'gstclvision-1.0',
    includes: ['Gst-1.0', 'GstVideo-1.0'],
    # The scanner cannot parse the x86 intrinsics that OpenCL's headers would include.
    extra_args: ['--quiet', '-U__MMX__', '-U__SSE__', '-U__SSE2__',
      '--add-init-section=void gst_init (int *, char ***); ' +
      'g_setenv ("GST_REGISTRY_DISABLE", "yes", TRUE); gst_init (NULL, NULL);'],
    fatal_warnings: get_option('werror'),
    install: true)
endif
