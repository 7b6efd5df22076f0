headrace_library(opencl
  SOURCES command_queue.cpp context.cpp device.cpp device_info.cpp dispatch.cpp enqueue.cpp
          errors.cpp event.cpp info.cpp kernel.cpp kernel_info.cpp launch.cpp memory.cpp
          platform.cpp program.cpp program_build.cpp program_info.cpp transfers.cpp
  USES headrace_runtime)

# headrace_icd(TARGET NAME SOURCE) makes lib/libNAME.so, whose devices SOURCE offers, and NAME.icd.
function(headrace_icd target name source)
  set(exports ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/exports.map)
  add_library(${target} MODULE ${source})
  target_link_libraries(${target} PRIVATE
    $<LINK_LIBRARY:WHOLE_ARCHIVE,headrace_opencl> headrace_devices)
  # The loader has functions of the same names, which ours must not bind to. Threads outlive a
  # dlclose, so the code must too.
  target_link_options(${target} PRIVATE
    LINKER:--version-script=${exports} LINKER:-Bsymbolic LINKER:-z,nodelete LINKER:-z,defs)
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name} LINK_DEPENDS ${exports})
  add_dependencies(${target} headrace-compiler)
  file(GENERATE OUTPUT ${PROJECT_BINARY_DIR}/${name}.icd CONTENT "$<TARGET_FILE:${target}>\n")
endfunction()

headrace_icd(headrace_icd headrace library.cpp)
