/** The two share their linters, so a rule must be one lesson whichever file it was met in. */
export const SCRIPT = "JavaScript or TypeScript";

const EXTENSIONS: Record<string, string> = {
  [SCRIPT]: "js jsx mjs cjs ts tsx mts cts vue svelte astro",
  "Go": "go",
  "Python": "py pyi ipynb",
  "Rust": "rs",
  "Ruby": "rb rake gemspec",
  "shell": "sh bash zsh bats",
  "C or C++": "c h cc cpp cxx hpp",
  "C#": "cs",
  "Java": "java",
  "Kotlin": "kt kts",
  "Swift": "swift",
  "PHP": "php",
  "Elixir": "ex exs",
  "Dart": "dart",
  "Lua": "lua",
  "CSS": "css scss less",
  "SQL": "sql",
  "YAML": "yml yaml",
  "Markdown": "md mdx",
  "Terraform": "tf",
};

const LANGUAGES = new Map(
  Object.entries(EXTENSIONS).flatMap(([language, list]) =>
    list.split(" ").map((it) => [it, language] as const)
  ),
);

/** Empty for a file of no known language. */
export function fileLanguage(file: string): string {
  return LANGUAGES.get(file.slice(file.lastIndexOf(".") + 1).toLowerCase()) ?? "";
}
