# callgate::callgate, for `cmake --install` and find_package(callgate). Only callgate.hpp is public.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

add_library(callgate STATIC ${PROJECT_SOURCE_DIR}/native/callgate.cpp)
add_library(callgate::callgate ALIAS callgate)
target_sources(callgate PUBLIC FILE_SET HEADERS BASE_DIRS native FILES native/callgate.hpp)
target_compile_features(callgate PUBLIC cxx_std_20)
target_link_libraries(callgate PRIVATE callgate_api)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/callgate)
list(TRANSFORM CALLGATE_MODULES PREPEND callgate_ OUTPUT_VARIABLE libraries)
install(TARGETS callgate ${libraries} EXPORT callgate FILE_SET HEADERS)
install(EXPORT callgate NAMESPACE callgate:: FILE callgateConfig.cmake
  DESTINATION ${package_folder})
write_basic_package_version_file(callgateConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/callgateConfigVersion.cmake DESTINATION ${package_folder})
