// Stands in for parts of the C++ runtime and of embind that the core never uses, but that would be
// linked all the same. Each is defined here first, so the linker takes no other.
#include <cstddef>
#include <cstdlib>

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming,cert-*)
extern "C" {

// Nothing catches, so to begin a throw is to fail. This drops the exception classes and their
// run-time type information. js/core recovers from a trap.
void* __cxa_allocate_exception(std::size_t /*size*/) noexcept {
  __builtin_trap();
}

void abort() {
  __builtin_trap();
}

// embind names an unbound type by its address, in the error that says so. That is all of printf.
int sprintf(char* text, const char* /*format*/, ...) {
  *text = '\0';
  return 0;
}

int siprintf(char* text, const char* format, ...) __attribute__((alias("sprintf")));

// Types that no binding takes or gives. Each would bring its conversions into the glue.
void _embind_register_emval(const void* /*type*/) {}
void _embind_register_std_wstring(const void* /*type*/, std::size_t /*width*/,
                                  const char* /*name*/) {}
void _embind_register_memory_view(const void* /*type*/, unsigned /*view*/, const char* /*name*/) {}
void _embind_register_bigint(const void* /*type*/, const char* /*name*/, std::size_t /*size*/,
                             long long /*least*/, unsigned long long /*most*/) {}
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming,cert-*)
