# Fails if a file of the folder `part` includes a header from a folder that the regular expression `allowed` does not match.
cmake_minimum_required(VERSION 3.22)

file(GLOB_RECURSE files ${part}/*.cpp ${part}/*.hpp ${part}/*.yy ${part}/*.ll)
foreach(file IN LISTS files)
  file(STRINGS ${file} includes REGEX "^#include \"[^\"]*/")
  list(FILTER includes EXCLUDE REGEX "^#include \"(${allowed})/")
  if(includes)
    message(SEND_ERROR "${file} has ${includes}, from a folder that its library does not link")
  endif()
endforeach()
