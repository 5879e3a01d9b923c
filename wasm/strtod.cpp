// Stands in for libc's strtod, which would bring 6 KB of quadruple-precision arithmetic into the
// module. JavaScript rounds correctly too, and json::Decimal, the one caller, asks for no end.
#include <emscripten/em_js.h>

// clang-format off
EM_JS(double, readNumber, (const char* text), {
  return Number(String.fromCharCode(...HEAPU8.subarray(text, HEAPU8.indexOf(0, text))));
})
// clang-format on

extern "C" double __wrap_strtod(const char* text, char** /*end*/) {
  return readNumber(text);
}
