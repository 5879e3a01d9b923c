#include "manifest/check_reads.hpp"

#include <algorithm>

namespace callgate::manifest {
namespace {

/// Whether everyone who may call `tool` may also know of `other`.
bool isAlwaysSeenWith(const Tool& other, const Tool& tool) {
  const auto seesOther = [&](const std::string& audience) { return other.isOpenTo(audience); };
  return tool.isForEveryone ? other.isForEveryone : std::ranges::all_of(tool.audiences, seesOther);
}

}  // namespace

void checkReads(const Node& place, const rules::Reads& reads, const Manifest& manifest,
                const Tool* tool) {
  const auto refuse = [&](std::string_view name, std::string_view why) {
    place.fail("conflict", {"This cannot read \"", name, "\"", why});
  };
  const bool isInPage = tool != nullptr && tool->run == Run::kPage;
  for (const std::string& name : reads.lookups) {
    const Tool& target = *manifest.find(name);
    if (target.effect != Effect::kRead) {
      refuse(name, R"(: only a tool with "effect": "read" can be looked up.)");
    } else if (tool != nullptr && (target.run == Run::kPage) != isInPage) {
      refuse(name, ": one runs in the page, and the other on the server.");
    } else if (target.requestNeedsValues) {
      refuse(name, R"(, whose request needs its "let" values: a look-up computes none.)");
    }
  }
  if (tool == nullptr && (reads.allArguments || !reads.arguments.empty())) {
    refuse("args", R"(, since it is for every tool. Move it to a tool's own "let".)");
  }
  if (isInPage && !reads.history.empty()) {
    refuse("history", ", which only the server has, for a tool that runs in the page.");
  }
  for (const rules::Names* names : {&reads.tools, &reads.history}) {
    for (const std::string& name : *names) {
      const Tool* named = manifest.find(name);
      if (named == nullptr || tool == nullptr) {
        continue;
      }
      if (!isInPage && named->run == Run::kPage) {
        refuse(name, ": it runs in the page, and the server does not count what a page reports.");
      } else if (isInPage && !isAlwaysSeenWith(*named, *tool)) {
        refuse(name, ": it goes to the page, and not all of its callers see that tool.");
      }
    }
  }
}

void requireAudiences(std::span<const Node> tools, const Manifest& manifest) {
  std::vector<std::uint8_t> isLookedUp(tools.size(), 0);
  const auto mark = [&](const rules::Reads& reads) {
    for (const std::string& name : reads.lookups) {
      isLookedUp[static_cast<std::size_t>(manifest.find(name) - manifest.tools.data())] = 1;
    }
  };
  for (const Clause& let : manifest.lets) {
    mark(let.reads);
  }
  for (const Tool& tool : manifest.tools) {
    mark(tool.policy.reads);
  }
  for (std::size_t at = 0; at < tools.size(); ++at) {
    if (const Tool& read = manifest.tools[at]; isLookedUp[at] != 0 && read.isForEveryone) {
      tools[at]["audiences"].fail(
          "required", {"\"", read.name,
                       R"(" is looked up, so it must state its "audiences": [] if it is only for )"
                       "rules. Otherwise anyone could ask for any of its records."});
    }
  }
}

}  // namespace callgate::manifest
