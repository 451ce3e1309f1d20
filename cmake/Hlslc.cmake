# Compiles shaders with hlslc, and again whenever a file that they include changes.
#
#   hlslc_add_shader(<target> SOURCE <file> PROFILE <profile> OUTPUT <file>
#                    [ENTRY <name>] [SPIRV] [DEFINES <name>[=<value>]...] [INCLUDES <folder>...] [FLAGS <flag>...])
#
# <target> is made if it does not exist, and depends on the object. A relative OUTPUT is in the current build folder.
# Set HLSLC_EXECUTABLE if hlslc is not on the path.

cmake_minimum_required(VERSION 3.20)
include_guard(GLOBAL)

find_program(HLSLC_EXECUTABLE hlslc REQUIRED DOC "The hlslc shader compiler")

function(hlslc_add_shader target)
  cmake_parse_arguments(PARSE_ARGV 1 SHADER "SPIRV" "SOURCE;PROFILE;OUTPUT;ENTRY" "DEFINES;INCLUDES;FLAGS")
  if(SHADER_UNPARSED_ARGUMENTS OR NOT SHADER_SOURCE OR NOT SHADER_PROFILE OR NOT SHADER_OUTPUT)
    message(FATAL_ERROR "hlslc_add_shader needs SOURCE, PROFILE and OUTPUT, and takes ENTRY, SPIRV, DEFINES, INCLUDES and FLAGS")
  endif()
  cmake_path(ABSOLUTE_PATH SHADER_SOURCE NORMALIZE)
  cmake_path(ABSOLUTE_PATH SHADER_OUTPUT BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" NORMALIZE)

  set(flags -T "${SHADER_PROFILE}" ${SHADER_FLAGS})
  if(SHADER_ENTRY)
    list(APPEND flags -E "${SHADER_ENTRY}")
  endif()
  if(SHADER_SPIRV)
    list(APPEND flags -spirv)
  endif()
  foreach(define IN LISTS SHADER_DEFINES)
    list(APPEND flags -D "${define}")
  endforeach()
  foreach(folder IN LISTS SHADER_INCLUDES)
    cmake_path(ABSOLUTE_PATH folder NORMALIZE)
    list(APPEND flags -I "${folder}")
  endforeach()

  add_custom_command(
    OUTPUT "${SHADER_OUTPUT}"
    COMMAND "${HLSLC_EXECUTABLE}" ${flags} -Fo "${SHADER_OUTPUT}" -MF "${SHADER_OUTPUT}.d" "${SHADER_SOURCE}"
    DEPENDS "${SHADER_SOURCE}" "${HLSLC_EXECUTABLE}"
    DEPFILE "${SHADER_OUTPUT}.d"
    VERBATIM)
  if(NOT TARGET "${target}")
    add_custom_target("${target}" ALL)
  endif()
  target_sources("${target}" PRIVATE "${SHADER_OUTPUT}")
endfunction()
