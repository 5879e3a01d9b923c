// Found before valijson's header of the same name. The judge words its own problems and never reads
// valijson's, so this one keeps none, and neither their sentences nor their queue is linked.
#pragma once

#include <string>
#include <vector>

namespace valijson {

class ValidationResults {
 public:
  struct Error {
    std::vector<std::string> context;
    std::string description;
  };

  template <class... Parts>
  void pushError(const Parts&... /*parts*/) {}

  static bool popError(Error& /*error*/) { return false; }
};

}  // namespace valijson
