# How every target of the project is compiled.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_COMPILE_WARNING_AS_ERROR ${HEADRACE_WERROR})

add_compile_options(-Wall -Wextra -Wno-missing-designated-field-initializers)
# Without a timestamp, ccache can reuse a precompiled header.
add_compile_options("SHELL:-Xclang -fno-pch-timestamp")
add_link_options(-fuse-ld=lld)
add_compile_definitions(HEADRACE_VERSION="${PROJECT_VERSION}")
include_directories(${PROJECT_SOURCE_DIR}/src)

# headrace_library(NAME [LLVM] SOURCES file... USES target...) makes headrace_NAME.
# LLVM adds LLVM itself and its precompiled headers.
function(headrace_library name)
  cmake_parse_arguments(arg "LLVM" "" "SOURCES;USES" ${ARGN})
  add_library(headrace_${name} STATIC ${arg_SOURCES})
  target_link_libraries(headrace_${name} PUBLIC ${arg_USES})
  if(arg_LLVM)
    target_link_libraries(headrace_${name} PUBLIC headrace_llvm)
    target_precompile_headers(headrace_${name} REUSE_FROM headrace_llvm)
  endif()
endfunction()

# headrace_embed(TARGET NAME file...) lets TARGET include NAME, which lists {"file", "text"} pairs.
function(headrace_embed target name)
  set(pairs "")
  foreach(file IN LISTS ARGN)
    file(READ ${file} text)
    get_filename_component(base ${file} NAME)
    string(APPEND pairs "{\"${base}\", R\"embedded(${text})embedded\"},\n")
  endforeach()
  file(CONFIGURE OUTPUT ${CMAKE_CURRENT_BINARY_DIR}/${name} CONTENT "@pairs@" @ONLY)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
  target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
endfunction()
