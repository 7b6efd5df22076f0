headrace_test(fpga_operators LLVM SOURCES operators_test.cpp USES headrace_fpga_operators)
# It goes through a million values for each operator.
target_compile_options(fpga_operators_test PRIVATE -O1)

headrace_test(fpga_compiler LLVM SOURCES graph_test.cpp schedule_test.cpp USES headrace_fpga)

foreach(name acceptance hints host kernels report)
  add_test(NAME fpga.${name} COMMAND /usr/bin/python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.py)
  set_property(TEST fpga.${name} PROPERTY TIMEOUT 600)
  set_property(TEST fpga.${name} PROPERTY ENVIRONMENT
    HEADRACE_PROGRAM=$<TARGET_FILE:headrace> HEADRACE_CACHE_DIR=${PROJECT_BINARY_DIR}/test-cache
    HEADRACE_DEVICES=fpga-rtl OCL_ICD_VENDORS=${PROJECT_BINARY_DIR}/headrace.icd
    PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli:${PROJECT_SOURCE_DIR}/bench)
endforeach()

get_property(variables TEST fpga.host PROPERTY ENVIRONMENT)
foreach(device fpga-sw fpga-rtl)
  add_test(NAME ${device}.queues
    COMMAND /usr/bin/python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/queues_test.py)
  set_property(TEST ${device}.queues PROPERTY TIMEOUT 600)
  set_property(TEST ${device}.queues PROPERTY ENVIRONMENT ${variables} HEADRACE_DEVICES=${device})
endforeach()
