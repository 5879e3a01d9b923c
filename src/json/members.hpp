// The object type of the nlohmann document. It keeps the order of keys, as nlohmann::ordered_map
// does, but finds a key in logarithmic time, so that a huge object cannot stall a check.
#pragma once

#include <functional>
#include <map>
#include <string_view>
#include <utility>
#include <vector>

namespace callgate::json {

template <class Key, class Mapped, class... Unused>
class Members {
  using Entries = std::vector<std::pair<Key, Mapped>>;

 public:
  using key_type = Key;
  using mapped_type = Mapped;
  using key_compare = std::equal_to<>;
  using value_type = Entries::value_type;
  using size_type = Entries::size_type;
  using iterator = Entries::iterator;
  using const_iterator = Entries::const_iterator;

  iterator begin() { return entries_.begin(); }
  iterator end() { return entries_.end(); }
  const_iterator begin() const { return entries_.begin(); }
  const_iterator end() const { return entries_.end(); }
  const_iterator cbegin() const { return begin(); }
  const_iterator cend() const { return end(); }
  size_type size() const { return entries_.size(); }
  bool empty() const { return entries_.empty(); }
  const value_type& entry(size_type position) const { return entries_[position]; }
  value_type& entry(size_type position) { return entries_[position]; }

  /// The position of `key`, or size().
  size_type position(std::string_view key) const {
    if (!index_.empty()) {
      const auto found = index_.find(key);
      return found == index_.end() ? size() : found->second;
    }
    size_type at = 0;
    while (at < size() && entries_[at].first != key) {
      ++at;
    }
    return at;
  }

  /// Adds a member without looking for an equal key.
  Mapped& append(Key key, Mapped value) {
    if (entries_.empty()) {
      entries_.reserve(4);
    }
    entries_.emplace_back(std::move(key), std::move(value));
    indexFrom(index_.empty() ? 0 : size() - 1);
    return entries_.back().second;
  }

  void remove(size_type position) {
    entries_.erase(begin() + static_cast<std::ptrdiff_t>(position));
    index_.clear();
    indexFrom(0);
  }

  void clear() {
    entries_.clear();
    index_.clear();
  }

 private:
  static constexpr size_type kLinearSearch = 16;

  void indexFrom(size_type first) {
    for (size_type at = first; size() > kLinearSearch && at < size(); ++at) {
      index_.emplace(entries_[at].first, at);
    }
  }

  Entries entries_;
  std::map<Key, size_type, std::less<>> index_;
};

}  // namespace callgate::json
