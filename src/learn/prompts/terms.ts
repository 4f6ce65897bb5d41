// The words of a clause that carry its meaning, in any script, and the pairs of them that can name a habit.
import { stemmer } from "stemmer";
import { normalizeForCues, STANDING, VERBS } from "./cues.ts";

const STOP_WORDS = new Set(
  [
    "a an the and or but if so to of in on at by for from with into onto as is are be been am it its this that these those there here i me my we our us you your youre they them their do does did have has had will would can could should must need needs want wants please pls also then just now ok okay yes yeah great good lets let all any some each every one more very really too again sure always never not no dont forget remember feel free go ahead up out about what which when while once how well thanks first still mind only other both instead actually same like etc time going forward",
    "el la los las un una unos de del al en con por para que y o es se lo le les su sus mi tu este esta esto eso favor tambien siempre nunca ahora luego os as um uma do da dos das na nos nas em com ao isso tambem sempre depois agora nao",
    "du des et ou est ce cette ces dans pour avec sur ne pas il je nous vous toujours jamais aussi puis di gli che per non",
    "der die das den dem ein eine einen einem und oder ist sind zu zum zur mit von im auf aus fur bitte auch dann danach noch nicht immer nie ich wir dir mir hinzu mal",
    "и в во на с со к по за из у о от для не что это как а но же бы ты я мы все всё еще ещё также тоже пожалуйста всегда никогда потом затем забудь",
    "的 了 是 在 我 你 我們 我们 他 它 這 这 那 這個 这个 那個 那个 和 跟 與 与 或 也 都 就 要 請 请 幫 帮 幫我 帮我 把 一下 一個 一个 然後 然后 再 先 有 吧 嗎 吗 來 来 做 好 可以 現在 现在 記得 记得 不要 不 並 并 到 下 一 個 个 還是 还是",
    "그리고 좀 이 그 저 것 수 해 해줘 줘 주세요 해주세요 하고 꼭 항상 도 을 를 은 는 에 로",
    "และ ที่ ของ ให้ ด้วย นะ ครับ ค่ะ การ ใน แล้ว ช่วย ก็ ได้ จะ เป็น หน่อย ทุก ครั้ง เสมอ 下さい 必ず 願い",
  ].join(" ").split(" "),
);

const UNSPACED = /[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]/;
const HIRAGANA = /^[\u3040-\u309f]+$/;
const KOREAN_ENDING =
  /(?<=..)(?:(?:해|하|했|할|합|시켜).*|에서는?|으로|에게|까지|부터|[을를은는이가도에로와과의만])$|^(?:해|하)(?:줘|고|주|세|지).*/;
const RUSSIAN_ENDING = /(?<=...)(?:ами|ями|ого|его|ому|ыми|ать|ять|ить|[аеиоуыэюя][ймхвюяе]?|ь)$/;
const VERB_PATTERNS = Object.entries(VERBS).map(([name, { source }]) =>
  [name, new RegExp(source, "g")] as const
);

const STANDING_WORDS = new RegExp(STANDING.source, "g");

let segmenter: Intl.Segmenter | undefined;

/** The segmenter is slow, and needed only where spaces do not part the words. */
function splitWords(text: string): string[] {
  const runs = text.match(/[a-z\d]+(?![\p{sc=Latin}])|[\p{sc=Latin}\d]+|(?:(?![a-z])[\p{L}\p{M}])+/gu) ?? [];
  return runs.flatMap((run) => {
    if (!UNSPACED.test(run)) return run;
    segmenter ??= new Intl.Segmenter("und", { granularity: "word" });
    return Array.from(segmenter.segment(run), ({ segment }) => segment);
  });
}

function stem(word: string): string {
  if (Object.hasOwn(VERBS, word)) return word;
  if (/^[a-z]/.test(word)) return stemmer(word).replace(/(?<=....)(?:en|[aeo])$/, "");
  return word.replace(KOREAN_ENDING, "").replace(RUSSIAN_ENDING, "");
}

/** The stems of a normalized clause, in order. A path counts as its file's name. */
export function clauseTerms(normalized: string): string[] {
  let text = normalized.replace(/(?<!\S)\S*\/(?=\S)|\.[a-z]{1,4}(?![a-z\d])/g, " ").replace(
    /pull requests?/g,
    "pr",
  );
  text = text.replace(STANDING_WORDS, " ");
  for (const [name, pattern] of VERB_PATTERNS) text = text.replace(pattern, ` ${name} `);
  return splitWords(text)
    .filter((word) => !STOP_WORDS.has(word) && !HIRAGANA.test(word) && !/^(?:\d+|[a-z])$/.test(word))
    .map(stem).filter(Boolean);
}

/** What is said in any project's sessions. Two of these together are a task order, never a habit. */
const ROUTINE = new Set(clauseTerms(normalizeForCues(
  [
    "use write delete fix implement implementation continue proceed retry try start finish finished done make get take see look check find show tell give help work working works change changes file files code thing things issue issues problem error errors bug bugs failing failure failures fail new current last latest next following above below step steps task tasks phase option approach feature everything commit push pr open merge rebase main master remote origin git github repo repository project pull ci resolve conflicts investigate review plan address recommendations suggestions detail detailed logs attached image link removed redacted think know way right back part actions existing app staged uncommitted",
    "arregla corrige corrija continua cambios archivo haz faz faca mudancas alteracoes arquivo erro problema fais fichier mach weiter behebe fehler datei anderungen committe pushe исправь продолжай сделай ошибку файл изменения закоммить коммит запушь",
    "修正 実装 続け 変更 確認 コミット プッシュ ファイル エラー 問題 问题 修復 修复 繼續 继续 提交 推送 修改 文件 檔案 代码 看 看看 改 수정 구현 계속 커밋 푸시 파일 에러 확인 진행 변경 แก้ ทำ ต่อ",
  ].join(" "),
)));

export function isRoutine(term: string): boolean {
  return ROUTINE.has(term);
}

/** Each term with its next two, in no order, since languages and people order them differently. */
export function termPairs(terms: readonly string[]): string[] {
  const pairs = terms.flatMap((term, at) =>
    terms.slice(at + 1, at + 3)
      .filter((other) => other !== term && !(isRoutine(term) && isRoutine(other)))
      .map((other) => term < other ? `${term} ${other}` : `${other} ${term}`)
  );
  return [...new Set(pairs)];
}
