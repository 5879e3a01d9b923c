// How valijson sees a Subject. Its own nlohmann adapter would round numbers, refuse 3.0 as an
// integer and leave a PolyConstraint without the state of the check. Types are strict here, so the
// conversions that valijson's interface asks for answer that they do not apply.
#pragma once

#include <cstdint>
#include <string>
#include <valijson/internal/frozen_value.hpp>

#include "schema/judge/subject.hpp"

namespace callgate::schema {

class Adapter final : public valijson::adapters::Adapter {
 public:
  /// All that valijson's counting constraints ask of a container.
  struct Container {
    std::size_t count;
    std::size_t size() const { return count; }
  };

  explicit Adapter(const Subject& subject) : subject_(&subject) {}

  static const Subject& subjectOf(const valijson::adapters::Adapter& adapter) {
    return *static_cast<const Adapter&>(adapter).subject_;
  }

  Container asArray() const { return {value().size()}; }
  Container asObject() const { return {value().size()}; }

  bool hasStrictTypes() const override { return true; }
  bool isArray() const override { return value().is_array(); }
  bool isBool() const override { return value().is_boolean(); }
  bool isDouble() const override { return isNumber() && !isInteger(); }
  bool isInteger() const override { return typesOf(value()) == bitOf(json::Kind::kNumber); }
  bool isNull() const override { return value().is_null(); }
  bool isNumber() const override { return json::kindOf(value()) == json::Kind::kNumber; }
  bool isObject() const override { return value().is_object(); }
  bool isString() const override { return value().is_string(); }

  bool maybeArray() const override { return isArray(); }
  bool maybeBool() const override { return isBool(); }
  bool maybeDouble() const override { return isNumber(); }
  bool maybeInteger() const override { return isInteger(); }
  bool maybeNull() const override { return isNull(); }
  bool maybeObject() const override { return isObject(); }
  bool maybeString() const override { return isString(); }

  bool equalTo(const valijson::adapters::Adapter& other, bool /*strict*/) const override {
    return json::equal(value(), subjectOf(other).value);
  }

  /// The value must outlive the frozen one, as a schema's source does.
  valijson::adapters::FrozenValue* freeze() const override { return new Frozen(value()); }

  bool applyToArray(ArrayValueCallback /*visit*/) const override { return false; }
  bool applyToObject(ObjectMemberCallback /*visit*/) const override { return false; }
  bool asBool(bool& /*out*/) const override { return false; }
  bool asDouble(double& /*out*/) const override { return false; }
  bool asInteger(std::int64_t& /*out*/) const override { return false; }
  bool asString(std::string& /*out*/) const override { return false; }
  bool getArraySize(std::size_t& /*out*/) const override { return false; }
  bool getBool(bool& /*out*/) const override { return false; }
  bool getDouble(double& /*out*/) const override { return false; }
  bool getInteger(std::int64_t& /*out*/) const override { return false; }
  bool getNumber(double& /*out*/) const override { return false; }
  bool getObjectSize(std::size_t& /*out*/) const override { return false; }
  bool getString(std::string& /*out*/) const override { return false; }
  bool asBool() const override { return {}; }
  double asDouble() const override { return {}; }
  std::int64_t asInteger() const override { return {}; }
  std::string asString() const override { return {}; }
  std::size_t getArraySize() const override { return {}; }
  bool getBool() const override { return {}; }
  double getDouble() const override { return {}; }
  std::int64_t getInteger() const override { return {}; }
  double getNumber() const override { return {}; }
  std::size_t getObjectSize() const override { return {}; }
  std::string getString() const override { return {}; }

 private:
  class Frozen final : public valijson::adapters::FrozenValue {
   public:
    explicit Frozen(const json::Value& value) : value_(value) {}

    FrozenValue* clone() const override { return new Frozen(value_); }

    bool equalTo(const valijson::adapters::Adapter& other, bool /*strict*/) const override {
      const Subject& subject = subjectOf(other);
      return json::equal(value_, subject.value, subject.evaluation.budget);
    }

   private:
    const json::Value& value_;
  };

  const json::Value& value() const { return subject_->value; }

  const Subject* subject_;
};

}  // namespace callgate::schema
