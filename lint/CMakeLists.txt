cmake_minimum_required(VERSION 3.20)
# LLVM's package configuration probes its dependencies with a C compiler.
project(label-lint VERSION 1.0.0 LANGUAGES C CXX)

include(GNUInstallDirs)
find_package(Clang CONFIG REQUIRED HINTS /usr/lib/llvm-19 /usr/lib/llvm-22)
if(LLVM_VERSION_MAJOR LESS 19)
  message(FATAL_ERROR "label-lint needs Clang 19 or later, and found ${LLVM_PACKAGE_VERSION} in ${Clang_DIR}. "
                      "Install libclang-19-dev, or set Clang_DIR.")
endif()
find_package(CLI11 CONFIG REQUIRED)
find_package(Threads REQUIRED)

# A wheel carries Clang inside the program, and Clang's built-in headers beside it.
if(SKBUILD)
  file(GLOB archives ${LLVM_LIBRARY_DIR}/libclang[A-Z]*.a ${LLVM_LIBRARY_DIR}/libLLVM*.a)
  find_library(zlib_archive libz.a REQUIRED)
  find_library(zstd_archive libzstd.a REQUIRED)
  set(clang_libraries -Wl,--start-group ${archives} -Wl,--end-group ${zlib_archive} ${zstd_archive}
                      ${CMAKE_DL_LIBS} -static-libstdc++ -static-libgcc -Wl,--gc-sections)
  set(clang_library_dir "")
  set(program_folder ${SKBUILD_SCRIPTS_DIR})
  install(DIRECTORY ${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}/include/
          DESTINATION ${SKBUILD_DATA_DIR}/share/label-lint/clang/${LLVM_VERSION_MAJOR}/include)
  find_file(omp_header omp.h PATHS ${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}/include NO_DEFAULT_PATH REQUIRED)
  find_file(LABEL_LINT_LLVM_LICENSE copyright PATHS /usr/share/doc/llvm-${LLVM_VERSION_MAJOR}-dev REQUIRED
            DOC "The licence of the Clang that the wheel carries")
  file(REAL_PATH ${LABEL_LINT_LLVM_LICENSE} llvm_license)
  install(FILES ${llvm_license} RENAME LLVM-LICENSE DESTINATION ${SKBUILD_METADATA_DIR}/licenses)
  install(FILES ../LICENSE DESTINATION ${SKBUILD_METADATA_DIR}/licenses)
else()
  set(clang_libraries clang-cpp LLVM)
  set(clang_library_dir ${LLVM_LIBRARY_DIR})
  set(program_folder ${CMAKE_INSTALL_BINDIR})
endif()

# Only frontend/ includes Clang's AST headers.
set(frontend_sources
  frontend/arguments.cpp frontend/calls.cpp frontend/conditions.cpp frontend/flow.cpp frontend/functions.cpp
  frontend/launches.cpp frontend/lookup.cpp frontend/names.cpp frontend/parameters.cpp frontend/parse.cpp
  frontend/preprocessor.cpp frontend/prune.cpp frontend/region_fix.cpp frontend/regions.cpp frontend/sites.cpp
  frontend/strings.cpp frontend/suggestions.cpp frontend/tokens.cpp frontend/unit.cpp frontend/views.cpp
  frontend/wrapper_calls.cpp)
set(plain_sources
  driver/cache.cpp driver/commands.cpp driver/flags.cpp driver/gather.cpp driver/git.cpp driver/init.cpp
  driver/run.cpp driver/source_index.cpp driver/toolchain.cpp driver/work.cpp
  fix/diff.cpp fix/edits.cpp fix/format.cpp fix/label_style.cpp
  link/balance.cpp link/marks.cpp link/paths.cpp link/regions.cpp link/wrappers.cpp
  model/checkout.cpp model/config.cpp model/encoding.cpp model/facts.cpp model/files.cpp
  output/github.cpp output/json.cpp output/sarif.cpp output/text.cpp
  rules/analysis.cpp rules/baseline.cpp rules/call_graph.cpp rules/catalogue.cpp rules/check.cpp rules/coverage.cpp
  rules/kokkos_label_format.cpp rules/kokkos_missing_label.cpp rules/kokkos_missing_region.cpp
  rules/kokkos_unbalanced_region.cpp rules/kokkos_unlabelled_view.cpp rules/needs.cpp rules/raja_missing_name.cpp
  rules/unused_suppression.cpp)
set(sources ${frontend_sources} ${plain_sources} main.cpp)

add_library(label-lint-settings INTERFACE)
target_compile_features(label-lint-settings INTERFACE cxx_std_17)
target_include_directories(label-lint-settings INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
target_include_directories(label-lint-settings SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS} ${CLANG_INCLUDE_DIRS})
target_compile_definitions(label-lint-settings INTERFACE
  LABEL_LINT_VERSION="${PROJECT_VERSION}" LABEL_LINT_CLANG_LIBRARY_DIR="${clang_library_dir}")
# The time goes into Clang's parser, so higher optimisation only slows the build.
target_compile_options(label-lint-settings INTERFACE
  $<$<NOT:$<CONFIG:Debug>>:-O1> $<$<NOT:$<BOOL:${LLVM_ENABLE_RTTI}>>:-fno-rtti>)
target_link_libraries(label-lint-settings INTERFACE ${clang_libraries} CLI11::CLI11 Threads::Threads)

# Clang's headers are slow to parse, so each group of sources compiles as one file.
add_executable(label-lint ${sources})
target_link_libraries(label-lint PRIVATE label-lint-settings)
set_source_files_properties(${frontend_sources} PROPERTIES UNITY_GROUP frontend)
set_source_files_properties(${plain_sources} PROPERTIES UNITY_GROUP plain)
set_target_properties(label-lint PROPERTIES
  UNITY_BUILD ON UNITY_BUILD_MODE GROUP
  RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/bin
  INSTALL_RPATH_USE_LINK_PATH ON)
if(COMMAND ksparse_warnings)
  ksparse_warnings(label-lint)
endif()
set_source_files_properties(main.cpp PROPERTIES COMPILE_OPTIONS -O0)
# g++ reports a null `this` on a path that Clang's LazyOffsetPtr never takes, once it is inlined into our code.
target_compile_options(label-lint PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-nonnull>)

# Not built by default: it gives each source its own entry in compile_commands.json, for editors and clang-tidy.
add_library(label-lint-sources OBJECT EXCLUDE_FROM_ALL ${sources})
target_link_libraries(label-lint-sources PRIVATE label-lint-settings)

install(TARGETS label-lint RUNTIME DESTINATION ${program_folder})
