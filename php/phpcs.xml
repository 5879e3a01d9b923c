<?xml version="1.0"?>
<ruleset name="callgate">
  <file>src</file>
  <rule ref="PSR12"/>
  <rule ref="Generic.PHP.Syntax"/>
  <rule ref="Generic.PHP.RequireStrictTypes"/>
  <rule ref="Generic.CodeAnalysis.UnusedFunctionParameter"/>
</ruleset>
