// Checks only what the readers lean on. zod would add a quarter to the time that a full window takes to read.
import { isObject } from "../../text/strings.ts";
import type { Observation } from "./event.ts";

type Check = (value: unknown) => boolean;

const isText: Check = (value) => typeof value === "string";
const isTextOrAbsent: Check = (value) => value === undefined || isText(value);

function isListOrAbsent(value: unknown, isItem: Check): boolean {
  return value === undefined || (Array.isArray(value) && value.every(isItem));
}

const isDiagnostic: Check = (it) =>
  isObject(it) && isText(it.language) && isText(it.rule) && isText(it.message) && isTextOrAbsent(it.help) &&
  isListOrAbsent(it.files, isText);

function isFacts(facts: unknown): boolean {
  if (!isObject(facts)) return false;
  const { commands, filters, folder, files, silenced, diagnostics, test, error } = facts;
  return isListOrAbsent(commands, isText) && isListOrAbsent(files, isText) &&
    isListOrAbsent(silenced, isText) && isListOrAbsent(filters, isText) && isTextOrAbsent(folder) &&
    isListOrAbsent(diagnostics, isDiagnostic) &&
    (test === undefined || (isObject(test) && isTextOrAbsent(test.failing))) &&
    (error === undefined ||
      (isObject(error) && isText(error.message) && Number.isInteger(error.command ?? 0) &&
        isTextOrAbsent(error.names)));
}

export function isObservation(value: unknown): value is Observation {
  return isObject(value) && value.schemaVersion === 1 && isText(value.event) && isText(value.sessionId) &&
    isText(value.observedAt) && (value.facts === undefined || isFacts(value.facts));
}
