cmake_minimum_required(VERSION 3.24)
project(Bounce LANGUAGES CXX)

if(NOT TARGET Scree::scree)
  find_package(Scree 0.1 REQUIRED)
endif()
add_executable(bounce bounce.cpp)
target_link_libraries(bounce PRIVATE Scree::scree)
