# tests/fuzz/run builds these, with Clang.
foreach reader : cc.get_id() == 'clang' ? ['cascade', 'map', 'onnx'] : []
  executable(reader, reader + '.c',
    objects: plugin.extract_all_objects(recursive: true),
    dependencies: plugin_deps,
    link_args: '-fsanitize=fuzzer',
    build_by_default: false)
endforeach
