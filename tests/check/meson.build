gstcheck_dep = dependency('gstreamer-check-1.0', required: false)

foreach suite : gstcheck_dep.found() ? ['application', 'cache', 'context', 'memory', 'transfers'] : []
  test(suite,
    executable(suite, suite + '.c', 'common.c', dependencies: [gstcl_dep, gstcheck_dep]),
    env: {'GST_PLUGIN_PATH': meson.project_build_root() / 'gst',
          'GST_REGISTRY': meson.project_build_root() / 'registry.bin'},
    timeout: 600)
endforeach
