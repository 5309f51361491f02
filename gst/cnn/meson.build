protobuf_dep = dependency('libprotobuf-c')

# The reader needs no device, so the fuzzer builds it on its own.
onnx_sources = files('gstcllayer.c', 'gstclnetwork.c', 'gstclonnx.c')
onnx_sources += custom_target('onnx-schema',
  input: 'onnx.proto',
  output: ['onnx.pb-c.c', 'onnx.pb-c.h'],
  command: [find_program('protoc-c'), '--proto_path=@CURRENT_SOURCE_DIR@', '--c_out=@OUTDIR@', '@INPUT@'])

sources += [onnx_sources, files('gstclinference.c', 'gstclyunet.c')]
kernels += ['cnn/head.h', 'cnn/strips.cl', 'cnn/tensor.h', 'cnn/tiles.cl', 'cnn/unit.h']
plugin_deps += protobuf_dep
