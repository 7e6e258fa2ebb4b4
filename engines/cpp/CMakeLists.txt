# After `make capi`: cmake -S engines/cpp -B build/cpp -DCMAKE_PREFIX_PATH=$PWD/build/capi
cmake_minimum_required(VERSION 3.16)
project(play CXX)
set(CMAKE_CXX_STANDARD 17)

find_package(wingbeat REQUIRED)

add_executable(play play.cpp)
target_link_libraries(play PRIVATE wingbeat::wingbeat)

add_executable(play_static play.cpp)
target_link_libraries(play_static PRIVATE wingbeat::static)
