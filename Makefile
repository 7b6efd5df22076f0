# A thin front for CMake. Each target first installs what packages.txt lists for it.

BUILD ?= build
CMAKE_FLAGS ?=
HEADRACE := $(BUILD)/bin/headrace

# Lets ccache reuse what was compiled with a precompiled header.
export CCACHE_SLOPPINESS := pch_defines,time_macros,include_file_ctime,include_file_mtime

# The argument says whether to build the tests too.
define build
cmake -S . -B $(BUILD) -G Ninja --log-level=WARNING -DCMAKE_BUILD_TYPE=Release \
  -DCMAKE_CXX_FLAGS_RELEASE=-O2 -DCMAKE_C_COMPILER=clang-22 -DCMAKE_CXX_COMPILER=clang++-22 \
  -DCMAKE_CXX_COMPILER_LAUNCHER=ccache -DHEADRACE_TESTS=$(1) $(CMAKE_FLAGS)
cmake --build $(BUILD)
endef

.PHONY: all demo test bench clean

all:
	@scripts/install-packages build
	$(call build,OFF)

demo: all
	$(HEADRACE) devices
	$(HEADRACE) run examples/saxpy.cl 2.5 rand:float:1000000 rand:float:1000000 out:float:1000000
	$(HEADRACE) run examples/mandelbrot.cl out:uchar:768x1024=$(BUILD)/mandelbrot.npy 255
	$(HEADRACE) build examples/fpga/moving_average.cl --target fpga -o $(BUILD)/moving_average
	$(HEADRACE) run examples/fpga/moving_average.cl --device fpga-rtl rand:int:4096 out:int:4096 4096

test:
	@scripts/install-packages build test
	$(call build,ON)
	ctest --test-dir $(BUILD) --parallel $$(nproc) --output-on-failure --no-tests=error

bench: all
	@scripts/install-packages bench
	bench/run $(BUILD) $(BENCH_FLAGS)

clean:
	rm -rf $(BUILD)
