# For FetchContent and add_subdirectory.
cmake_minimum_required(VERSION 3.14)
project(sigmapack LANGUAGES NONE)

# sigmapack::sigmapack is the single header, and needs no Rust.
add_library(sigmapack INTERFACE)
add_library(sigmapack::sigmapack ALIAS sigmapack)
target_include_directories(sigmapack INTERFACE "${CMAKE_CURRENT_SOURCE_DIR}/shaders/translated")
target_compile_features(sigmapack INTERFACE cxx_std_17)

# sigmapack::batch is the C library. Cargo runs only if something links it.
set(SIGMAPACK_CARGO_PROFILE release CACHE STRING "The Cargo profile of sigmapack::batch")
set(SIGMAPACK_CARGO_TARGET "" CACHE STRING "Its Rust target, if that is not this machine")
set(SIGMAPACK_CARGO_DIR "${CMAKE_CURRENT_BINARY_DIR}/cargo" CACHE PATH "Where Cargo builds it")
find_program(SIGMAPACK_CARGO cargo HINTS "$ENV{HOME}/.cargo/bin")
if(NOT SIGMAPACK_CARGO)
    set(build "${CMAKE_COMMAND}" -E echo "sigmapack::batch needs Rust: see https://rustup.rs" COMMAND cargo)
elseif(CMAKE_CROSSCOMPILING AND NOT SIGMAPACK_CARGO_TARGET)
    set(build "${CMAKE_COMMAND}" -E echo "set SIGMAPACK_CARGO_TARGET to cross-compile sigmapack::batch" COMMAND exit 1)
else()
    set(build "${SIGMAPACK_CARGO}" build --locked --package sigmapack-c --profile ${SIGMAPACK_CARGO_PROFILE}
        --target-dir "${SIGMAPACK_CARGO_DIR}")
    if(SIGMAPACK_CARGO_TARGET)
        list(APPEND build --target ${SIGMAPACK_CARGO_TARGET})
    endif()
endif()

string(REGEX REPLACE "^dev$" debug folder "${SIGMAPACK_CARGO_PROFILE}")
get_filename_component(folder "${SIGMAPACK_CARGO_DIR}/${SIGMAPACK_CARGO_TARGET}/${folder}" ABSOLUTE)
if(MSVC)
    set(archive "${folder}/sigmapack_c.lib")
else()
    set(archive "${folder}/libsigmapack_c.a")
endif()
add_custom_target(sigmapack_cargo COMMAND ${build} BYPRODUCTS "${archive}" WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
    USES_TERMINAL VERBATIM)

add_library(sigmapack_batch STATIC IMPORTED GLOBAL)
add_library(sigmapack::batch ALIAS sigmapack_batch)
add_dependencies(sigmapack_batch sigmapack_cargo)
set_target_properties(sigmapack_batch PROPERTIES IMPORTED_LOCATION "${archive}")
target_include_directories(sigmapack_batch INTERFACE "${CMAKE_CURRENT_SOURCE_DIR}/c/include")
if(CMAKE_CXX_COMPILER_LOADED)
    target_compile_features(sigmapack_batch INTERFACE cxx_std_17)
endif()
# What Rust's standard library needs.
if(WIN32)
    target_link_libraries(sigmapack_batch INTERFACE ntdll userenv ws2_32)
elseif(NOT APPLE AND NOT ANDROID)
    target_link_libraries(sigmapack_batch INTERFACE pthread dl m)
endif()
