// What keryx asks of a git repository. A URL always follows `--`, and a ref is always a full name or an id.
import { Refusal } from "../../refusal.ts";
import { decode } from "../../text/strings.ts";
import { GitFailure, type GitProcess } from "./git_process.ts";
import { countEntries } from "./limits.ts";

/** How far back to look for a pinned commit before fetching the whole history. */
const RECENT_COMMITS = 50;
const WHOLE_HISTORY = 2 ** 31 - 1;

export class GitRemote {
  private isCreated = false;
  private idLength = 40;

  constructor(
    private readonly git: GitProcess,
    private readonly url: string,
    private readonly location: string,
  ) {}

  /** The commit of `HEAD` and of every branch and tag, by full name. */
  async listRefs(seconds: number): Promise<Map<string, string>> {
    const patterns = ["HEAD", "refs/heads/*", "refs/tags/*"];
    const refs = new Map<string, string>();
    for (const line of await this.git.lines(["ls-remote", "--", this.url, ...patterns], { seconds })) {
      // An annotated tag is listed a second time, with the commit that it leads to.
      const [, id, name] = /^([\da-f]+)\t(\S+?)(\^\{\})?$/.exec(line) ?? [];
      if (id && name) refs.set(name, id);
      this.idLength = id?.length ?? this.idLength;
    }
    return refs;
  }

  /** Fetches a ref, and returns its commit. */
  async fetchRef(ref: string): Promise<string> {
    await this.fetch([`+${ref}:refs/fetched`], 1);
    const commit = await this.findCommit("refs/fetched");
    if (commit) return commit;
    throw new Refusal("ref-not-found", `${ref} in ${this.location} is not a commit`, "Name another ref.");
  }

  /** Whether `commit` is in the history of `ref`. */
  async isInHistory(commit: string, ref: string): Promise<boolean> {
    for (const depth of [RECENT_COMMITS, WHOLE_HISTORY]) {
      await this.fetch([`+${ref}:refs/fetched`], depth);
      const history = await this.git.lines(["rev-list", "refs/fetched", "--"]);
      if (history.includes(commit)) return true;
      if (history.length < depth) break;
    }
    return false;
  }

  /** Fetches a commit by its id or the start of it. Returns the full id, if the repository has the commit. */
  async fetchCommit(id: string): Promise<string | undefined> {
    try {
      if (id.length === this.idLength) return await this.fetch([id], 1).then(() => this.findCommit(id));
    } catch (error) {
      // Not every server hands out a commit by its id.
      if (!(error instanceof GitFailure)) throw error;
    }
    await this.fetch(["+refs/heads/*:refs/all/heads/*", "+refs/tags/*:refs/all/tags/*"], WHOLE_HISTORY);
    return await this.findCommit(id);
  }

  /** A fetched commit with its trees and files, byte for byte as they were committed. */
  async snapshot(commit: string): Promise<Uint8Array> {
    const count = countEntries(this.location);
    const ids = new Set([commit, `${commit}^{tree}`]);
    for (const line of await this.git.lines(["ls-tree", "-r", "-t", "-l", commit])) {
      const [, type, id, size] = line.split(/\s+/, 4);
      count(Number(size) || 0);
      if (type !== "commit") ids.add(id!);
    }
    return await this.git.run(["cat-file", "--batch", "--buffer"], { input: `${[...ids].join("\n")}\n` });
  }

  private async findCommit(name: string): Promise<string | undefined> {
    const line = await this.git.run(["cat-file", "--batch-check"], { input: `${name}^{commit}\n` });
    return /^([\da-f]+) commit /.exec(decode(line))?.[1];
  }

  private async fetch(refspecs: string[], depth: number): Promise<void> {
    if (!this.isCreated) {
      const format = this.idLength === 64 ? ["--object-format=sha256"] : [];
      await this.git.run(["init", "--quiet", "--bare", "--template=", ...format]);
      this.isCreated = true;
    }
    const command = ["fetch", "--quiet", "--no-tags", "--no-recurse-submodules"];
    const fetch = (...options: string[]) =>
      this.git.run([...command, ...options, "--", this.url, ...refspecs]);
    await fetch(`--depth=${depth}`).catch((error) => {
      // A repository that is served as plain files has only its whole history.
      if (error instanceof GitFailure && /not support shallow/.test(error.message)) return fetch();
      throw error;
    });
  }
}
