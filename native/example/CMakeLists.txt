cmake_minimum_required(VERSION 3.25)
project(verdicts LANGUAGES CXX)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

find_package(callgate REQUIRED)

add_executable(verdicts verdicts.cpp)
target_link_libraries(verdicts PRIVATE callgate::callgate)
