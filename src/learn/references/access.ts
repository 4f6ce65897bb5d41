// Grants for noting and checking what lessons name. The launcher looks for the paths, so that no command
// needs to read the project.
import { MAX_TEXT } from "../../knowledge/lesson_text.ts";
import { parseFields } from "../../store/jsonl.ts";
import { lessonReferencesPath, lessonsDir, sharedLessonsDir } from "../../store/layout.ts";
import { peekList, peekText } from "../../store/peek.ts";
import type { Roots } from "../../store/roots.ts";
import { asList, asObject } from "../../text/strings.ts";
import { findReferences, isProjectPath, type Runner, runnerPaths, RUNNERS, splitReference } from "./names.ts";

interface Access {
  read: string[];
  find: string[];
}

function toAccess(roots: Roots, references: readonly string[], runners: readonly string[]): Access {
  const inProject = (path: string) => `${roots.project}/${path}`;
  const paths = references.map(splitReference).filter(({ kind, name }) =>
    kind === "path" && isProjectPath(name)
  );
  const definitions = (Object.keys(RUNNERS) as Runner[]).filter((runner) => runners.includes(runner))
    .flatMap((runner) => Object.values(runnerPaths(runner)).flat());
  return {
    read: [lessonReferencesPath(roots), ...definitions.map(inProject)],
    // Finding the project itself tells the command that the launcher has looked.
    find: [roots.project, ...new Set(paths.map(({ name }) => inProject(name)))],
  };
}

export function peekNotedReferences(roots: Roots): string[] {
  const { lessons } = parseFields(peekText(lessonReferencesPath(roots)));
  return Object.values(asObject(lessons)).flatMap((entry) => asList(asObject(entry).seen))
    .filter((reference) => typeof reference === "string");
}

/** For `findStaleLessons`. */
export function staleCheckAccess(roots: Roots): Access {
  if (!roots.initialised) return { read: [], find: [] };
  const noted = peekNotedReferences(roots);
  return toAccess(roots, noted, noted.map((reference) => splitReference(reference).kind));
}

/** For `noteReferences`, and for `findStaleLessons` too. `typed` is a lesson's text from the command line. */
export function noteAccess(roots: Roots, typed = ""): Access {
  const texts = [lessonsDir(roots, "project"), sharedLessonsDir(roots)]
    .flatMap((dir) => (peekList(dir) ?? []).map(({ name }) => parseFields(peekText(`${dir}/${name}`))))
    .filter(({ status = "candidate" }) => status === "candidate" || status === "accepted")
    .concat({ action: typed });
  const cut = (text: unknown) => typeof text === "string" ? text.slice(0, 2 * MAX_TEXT + 1) : "";
  const named = texts.flatMap(({ trigger, action }) =>
    findReferences({ trigger: cut(trigger), action: cut(action) })
  );
  const { read, find } = toAccess(roots, [...named, ...peekNotedReferences(roots)], Object.keys(RUNNERS));
  const index = roots.git ? [`${roots.git.gitDir}/index`] : [];
  return { read: [...read, ...index, `${roots.project}/.gitignore`], find };
}
