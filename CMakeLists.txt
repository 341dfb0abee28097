# The C++ header alone, for FetchContent and add_subdirectory. It needs no Rust.
cmake_minimum_required(VERSION 3.14)
project(sigmapack LANGUAGES NONE)

add_library(sigmapack INTERFACE)
add_library(sigmapack::sigmapack ALIAS sigmapack)
target_include_directories(sigmapack INTERFACE "${CMAKE_CURRENT_SOURCE_DIR}/shaders/translated")
target_compile_features(sigmapack INTERFACE cxx_std_17)
