find_program(OPENCL_CLANG clang PATHS ${LLVM_PREFIX}/bin NO_DEFAULT_PATH REQUIRED)
find_path(CLANG_HEADERS opencl-c-base.h PATHS ${LLVM_PREFIX}/lib/clang/22/include
          NO_DEFAULT_PATH REQUIRED)

# The extensions and features that the built-in library covers.
set(covered -all +cl_khr_fp64 +__opencl_c_fp64 +cl_khr_byte_addressable_store)
foreach(kind global_int32 local_int32 int64)
  list(APPEND covered +cl_khr_${kind}_base_atomics +cl_khr_${kind}_extended_atomics)
endforeach()
list(JOIN covered "," covered)
set(BUILTIN_EXTENSIONS ${covered} CACHE INTERNAL "")

# compile_builtins(FILES name... [SUFFIX text] [OPTIONS option...]) compiles each builtins/NAME.cl,
# and adds the result to the list builtin_bitcode.
function(compile_builtins)
  cmake_parse_arguments(arg "" "SUFFIX" "FILES;OPTIONS" ${ARGN})
  foreach(name IN LISTS arg_FILES)
    set(source ${CMAKE_CURRENT_SOURCE_DIR}/builtins/${name}.cl)
    set(output ${CMAKE_CURRENT_BINARY_DIR}/${name}${arg_SUFFIX}.bc)
    add_custom_command(OUTPUT ${output}
      COMMAND ${OPENCL_CLANG} --target=nvptx64-unknown-unknown -cl-std=CL3.0 -cl-no-stdinc
              -Xclang -cl-ext=${BUILTIN_EXTENSIONS} -Xclang -no-enable-noundef-analysis
              -O2 -fno-builtin -fno-math-errno -ffp-contract=off -fno-strict-aliasing
              -fno-vectorize -fno-slp-vectorize -Wall -Werror ${arg_OPTIONS}
              -MD -MF ${output}.d -emit-llvm -c ${source} -o ${output}
      DEPENDS ${source} DEPFILE ${output}.d COMMENT "Compiling builtins/${name}.cl")
    list(APPEND builtin_bitcode ${output})
  endforeach()
  set(builtin_bitcode ${builtin_bitcode} PARENT_SCOPE)
endfunction()

set(exact -cl-fp32-correctly-rounded-divide-sqrt)
compile_builtins(FILES estimates)
compile_builtins(FILES atomics half_memory integers limits print vector_forms vector_memory
                       work_items OPTIONS ${exact})
foreach(bits 32 64)
  compile_builtins(FILES exponential gamma inverse_trigonometry logarithm power remainder scaling
                         trigonometry
                   SUFFIX ${bits} OPTIONS ${exact} -DBITS=${bits})
endforeach()

set(portable_bitcode ${builtin_bitcode})
set(builtin_bitcode "")
compile_builtins(FILES power special_units SUFFIX _gpu
                 OPTIONS -DBITS=32 -DSPECIAL_UNITS -Xclang -target-cpu -Xclang sm_70)

headrace_library(bitcode LLVM SOURCES bitcode.cpp USES headrace_support)

add_executable(pack_builtins pack_builtins.cpp)
target_link_libraries(pack_builtins PRIVATE headrace_bitcode)
set_target_properties(pack_builtins PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

find_file(LIBCLC_BITCODE nvptx64--.bc PATHS /usr/lib/clc NO_DEFAULT_PATH REQUIRED)
set(archive ${CMAKE_CURRENT_BINARY_DIR}/builtins.archive)
add_custom_command(OUTPUT ${archive}
  COMMAND pack_builtins ${archive} ${LIBCLC_BITCODE} ${portable_bitcode}
          --special-units ${builtin_bitcode}
  DEPENDS pack_builtins ${LIBCLC_BITCODE} ${portable_bitcode} ${builtin_bitcode}
  COMMENT "Packing the built-in functions")

set(base_header ${CLANG_HEADERS}/opencl-c-base.h)
set(declarations ${CLANG_HEADERS}/opencl-c.h)
set(header_fixes ${CMAKE_CURRENT_SOURCE_DIR}/builtins/header_fixes.cl)
set(xilinx_header ${CMAKE_CURRENT_SOURCE_DIR}/builtins/xilinx.cl)
headrace_library(embedded_files SOURCES embedded_files.cpp)
target_compile_definitions(headrace_embedded_files PRIVATE HEADRACE_BUILTIN_ARCHIVE="${archive}"
  HEADRACE_BASE_HEADER="${base_header}" HEADRACE_HEADER_FIXES="${header_fixes}"
  HEADRACE_DECLARATIONS="${declarations}" HEADRACE_XILINX_HEADER="${xilinx_header}")
set_source_files_properties(embedded_files.cpp PROPERTIES
  OBJECT_DEPENDS "${archive};${base_header};${declarations};${header_fixes};${xilinx_header}")

headrace_library(frontend LLVM
  SOURCES build_options.cpp builtin_library.cpp check_program.cpp compile.cpp
          declarations.cpp large_stack.cpp link.cpp link_errors.cpp load_kernel.cpp
          lower_printf.cpp module_result.cpp primitives.cpp run_clang.cpp signatures.cpp
          source_files.cpp
          hardware_hints.cpp pipes.cpp place_hints.cpp xilinx_hints.cpp
  USES headrace_bitcode headrace_embedded_files headrace_print headrace_support ${CLANG_LIBRARY})
