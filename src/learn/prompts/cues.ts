// The words that tell what kind of sentence a person wrote, a line or two for each language. They weigh a
// sentence; repetition is also found in a language that is not here.
import { INSTRUCTION_FILES } from "../../clients/files.ts";

/** Scripts that put no space between words, or that attach their particles to the word. */
const UNSPACED = /[\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]/;
const LETTER = "[a-z0-9_а-яёіїєґ]";

/** The form in which cues are matched: lower case, no apostrophes, no accents on Latin letters. */
export function normalizeForCues(text: string): string {
  const lower = text.toLowerCase().replace(/(?<=[a-z])['’](?=[a-z])/g, "");
  if (!/[^\0-~]/.test(lower)) return lower;
  return lower.normalize("NFKD").replace(/(?<=[a-z])[\u0300-\u036f]+/g, "").normalize("NFC");
}

/** Matches any of the alternatives in normalized text, as whole words where the script has them. `~` is any ending. */
export function cuePattern(...lines: string[]): RegExp {
  const spaced = lines.filter((line) => !UNSPACED.test(line)).join("|").replaceAll("~", `${LETTER}*`);
  const unspaced = lines.filter((line) => UNSPACED.test(line));
  return new RegExp([`(?<!${LETTER})(?:${spaced})(?!${LETTER})`, ...unspaced].join("|"));
}

/** Says outright that what follows holds beyond this task. */
export const STANDING = cuePattern(
  "from now on|from here on|going forward|moving forward|(?<=^|, )(?:in|for) (?:the )?future(?=,? (?:please|always|never|dont|do not|use|make sure|you))|for (?:all )?future (?:reference|prs|commits|sessions|changes|work)|next time(?=,| you| please| use| run| ask| dont| just)",
  "(?<!(?:i|you|to|dont|cant|not|should|will|it|and|we) )remember(?! (?:me|when|what|how|if|where|we had|the (?:last|user|sel|state|pos)~))|as a (?:general )?rule|rule of thumb|(?:new|general|golden|house|project) rule(?= ?[:,])",
  "(?:i|ive) (?:already |have |just )?(?:told|keep telling) you|how many times (?:do|have|must) i|(?:our|the|project|team) (?:convention|policy) is|by convention",
  "in this (?:repo|repository|project|codebase|team)(?=,? (?:we )?(?:always|never|only|use|prefer|follow|dont|do not|all))",
  "a partir de (?:ahora|agora|hoy|hoje)|de (?:ahora|aqui) en adelante|daqui (?:pra|para) frente|de agora em diante|recuerda|acuerdate|lembre(?:-se)?|(?:en este|neste|nesse) (?:proyecto|projeto|repo~)|ya te (?:dije|he dicho)|ja te (?:disse|falei)",
  "desormais|dorenavant|a partir de maintenant|a lavenir|souviens-toi|retiens|rappelle-toi|dans ce (?:projet|depot)|dora in (?:poi|avanti)|da ora in poi|ricorda(?:ti)?|in questo progetto",
  "ab (?:jetzt|sofort)|von nun an|in zukunft|(?:zu)?kunftig|merke? dir|denke? da?ran|grundsatzlich|in diesem (?:projekt|repo~)|voortaan|vanaf nu|onthoud",
  "запомни~|впредь|отныне|на будущее|с этого момента|в дальнейшем|в этом (?:проекте|репозитории)|я же (?:говорил|просил)~|запам.?ятай|надалі|od teraz|zapamietaj|pamietaj",
  "bundan (?:sonra|boyle)|unutma|mulai sekarang|tu (?:gio|nay)",
  "今後は?|これからは|以降は|次回から|次から|覚えて(?:おいて|ください|て)|ルール(?:として|にして|です)|方針(?:です|で|として)|この(?:プロジェクト|リポジトリ)では",
  "(?:^|[, ])(?:以后|以後|今后|往后|往後)|[从從][现現]在(?:开始|開始|起)|(?:^|[,请請你 ])[记記]住|下次(?:请|請|要|不要|别|別|记得|記得)|[这這本][个個]?(?:项目|專案|仓库)[里裡中]?(?:都|一律|只|统一|統一|不)|我[说說][过過]",
  "앞으로는?(?! ?[가이])|이제부터|다음부터|기억해|명심|이 (?:프로젝트|저장소|레포)에서는",
  "ต่อไปนี้|จากนี้ไป|ตั้งแต่นี้|จำไว้|ครั้งต่อไป|ในโปรเจกต์นี้",
);

const FILE_STEMS = INSTRUCTION_FILES.flatMap((file) => /^(\w+)\.md$/.exec(file.toLowerCase())?.[1] ?? []);
const INSTRUCTION_FILE = `(?:${FILE_STEMS.join("|")}) ?\\.?md`;

/** The files and stores in which a person asks to have a rule kept. */
export const MEMORY = cuePattern(
  "(?:to|in|into|update|edit|en|em|no|al|dans|в) (?:the |your |our )?[@`]?" +
    `(?:${INSTRUCTION_FILE}|memory(?= ?[:,]| that))`,
  "(?:add|create|write|make(?: it| this)?) a rule(?= to (?:always|never)| that you|:|$)",
  `${INSTRUCTION_FILE} ?(?:に|에|里|裡|中)|(?:到|[进進入]) ?${INSTRUCTION_FILE}`,
);

/** "Always" and "never" as an order, at the head of a clause where the language puts them there. */
export const ALWAYS = cuePattern(
  "(?<=^|(?:you|we) (?:should |must |need to |have to |want to |will )?|(?:sure|remember|you) to |please |should we )(?:always|never)(?! (?:mind|been|seen|had|got|get|gets|said|asked|on|the|a|in|\\w+ed)\\b)",
  "(?:whenever|every ?time|each time|any ?time) (?:you|we)|(?:before|after|with|for|on) (?:each|every|any) (?:commit|push|pr|pull request|change|edit|task|step|feature|release|phase|fix)~",
  "we (?:only|dont|do not) (?:ever )?(?:use|do|allow|commit|push|write|ship|release|support|merge|mock)|i (?:always |generally |usually |strongly )?prefer|dont ever|(?:naming|coding) conventions?",
  "^(?:(?:keep|bear) in mind|in general|generally|its important (?:that|to)|when you (?:add|create|write|change|edit|make|commit|open)|only (?:commit|push)|we use)|^(?:ten en cuenta|имей в виду)",
  "siempre|nunca|jamas|sempre|cada vez que|toda vez que|toujours(?! pas)|jamais|a chaque fois|ogni volta|non \\w+ mai",
  "immer(?! noch)(?<!noch immer)|nie|niemals|stets|jedes mal|(?:vor|nach) jede[mr]|altijd|nooit",
  "всегда|никогда|каждый раз|(?:перед|после) кажд~|завжди|ніколи|zawsze|nigdy|her zaman|asla|daima|selalu|jangan pernah|luon luon",
  "必ず|常に|毎回|絶対に?|いつも|禁止",
  "一律|永[远遠]|[务務]必|始[终終]|每次.{0,20}(?:都要|都得|都必|要先|记得|記得|请|請)|一定要|千[万萬]|[绝絕][对對]不|都必[须須]",
  "항상|반드시|절대|매번|무조건|언제나|금지",
  "เสมอ|ทุกครั้ง|ห้าม",
);

/** An order not to do something. */
export const PROHIBITION = cuePattern(
  "^(?:dont|do not|never|avoid|stop \\w+ing|no more|no need (?:to|for))(?! (?:forget|worry|got|seen|been|need|have|like|get|want|know|care|think|see|understand|mind))|(?:you|we) (?:(?:should|must) ?(?:not|never|nt)|cant use|(?:should |need to |want to )?avoid|never|dont (?:use|want))|i dont (?:want|like)(?! to (?!use))|we dont need(?! to)|^no(?= \\w+s\\b)(?! (?:worries|errors|problems|changes|tests|results|its|thats|this|thanks|es|mas|puedes|tienes|estas))",
  "^no (?:me |lo )?(?!puedes|tienes|estas)[a-z]{2,}[ea]s|^nao (?:use|faca|adicione|crie|coloque|altere|mexa|rode|escreva|commite|inclua|execute|remova)|^(?:nunca|jamas|evit[ae]~|non [a-z]+re|n(?:e )?(?!marche|fonctionne|est)[a-z]+ (?:pas|jamais))",
  "nicht|nie|niemals|keine?[nmr]?|vermeide|^(?:никогда )?не (?!забуд|забыв|работа|зна|мог|виж|поня)~|избегай|nigdy|jangan|asla",
  "ないで|ないこと|ないよう|禁止|やめて|避けて",
  "不要|不准|不[许許]|避免|(?:^|[ 请請万萬])[别別]|不能用",
  "지 ?마|지 ?말(?!고)|금지",
  "ห้าม|อย่า(?!ลืม|ง)",
);

/** Sets one way against another. */
export const INSTEAD = cuePattern(
  "instead|rather than|(?<=, |\\w )not (?:with |via |the )?[`\\w-]+(?=[.!`]*$)",
  "en (?:vez|lugar) de|em vez de|ao inves de|au lieu d~|plutot|invece|(?:an)?statt|sondern|вместо|а не|замість|zamiast|yerine",
  "ではなく|じゃなく|代わりに|而不是|改用|말고|대신|แทน",
);

/** Objects to what the agent has just done. */
export const CONTRAST = cuePattern(
  "^(?:no|nope|wrong|nein|non|nao|нет|nie|hayir)(?= ?[,.!:;—-]| use)|actually|(?:should|must|need to|have to) (?:use|run|be run)|we use",
  "^(?:いや|いいえ|違う|ちがう|不[,对對是]|错了|錯了|아니|ไม่(?:ใช่| ))|[应應][该該]要?[用跑]",
);

/** Ties an order to a moment of the work, which is how a habit differs from a task. */
export const WHEN = cuePattern(
  "(?:before|after|when|once|until|prior to|while) (?:you |we |its |it is |youre |you are |the |a |any |each |every )?(?:commit|push|merg|creat|open|finish|done|complet|implement|releas|writ|add|chang|edit|mak|cod|start|mark|test|run|pr\\b)~|if (?:its |it is )?(?:all |fully )?(?:finished|done|implemented)|at the end|afterwards",
  "antes d[eoa]|despues de|depois d[eoa]|al terminar|cuando termines|ao (?:final|terminar)|quando terminar|avant d~|apres|prima di|dopo|bevor|nachdem|vor (?:dem|jedem)|nach (?:dem|jede[mr])|wenn du fertig|перед|после|прежде чем|przed",
  "前に|後に|後は|たら|[時際]は|ときは",
  "之前|之[后後]|完[成了]?[后後]|[交改码碼][前后後]",
  "전에|후에|끝나면|[할칠] ?때",
  "ก่อน|หลัง",
);

/** The moments at which work leaves the agent's hands. What must come before one is a rule, even if said once. */
export const HANDOVER = cuePattern(
  "(?:before|antes d[eoa]|avant de|prima di|bevor|vor dem|перед|przed) (?:\\S+ ){0,3}(?:commit~|push~|prs?|pull requests?|коммит~|пуш~)",
  "(?:コミット|プッシュ|pr).{0,5}前|(?:提交|推送|commit|push) ?(?:代[码碼])?之?前|(?:커밋|푸시).{0,4}전에|ก่อน ?(?:commit|คอมมิต)",
);

/** Says that the agent should have known, how all things of a kind must be, or how to answer. */
export const EXPECTATION = cuePattern(
  "you (?:should have (?:\\w+ed|run)|keep \\w+ing|were supposed to)|^(?:respond|reply|answer|speak|talk)(?: to me| with me)? in",
  "^(?:(?:all|every) (?!the )(?:\\S+ ){1,3}|(?:commit messages|pr \\w+|prs|(?:\\w+ )?tests|comments|commits|\\w+ names|branches|migrations|imports|docs) )(?:should|must|needs? to|ha(?:ve|s) to)(?! (?:pass|fail|build|compile|work|be green|now|still))",
  "(?:responde|contesta|hablame) en|(?:responda|fale) em|reponds(?:-moi)? en|antworte auf|отвечай на|ты (?:опять|снова)",
  "語で(?:回答|返答|応答|答え|話し)|你又|用.{0,2}[中英]文(?:回[答复覆])|[어글]로 ?(?:답|대답|말해|응답)|ตอบเป็นภาษา",
);

/** Limits an order to this once. */
export const ONCE = cuePattern(
  "this time|(?:just |only )?(?:this|for) once|for now|right now|for the moment|temporar~|today|yet|in this case|(?:just|only) for this|for this (?:one|run)|this session|one-off",
  "est[ae] vez|dest[ae] vez|dessa vez|por ahora|por enquanto|de momento|todavia|cette fois|pour linstant|pour le moment|questa volta|per ora|diesmal|dieses mal|vorerst|erstmal|ausnahmsweise|noch nicht|(?:в|на) этот раз|пока|временно|tym razem",
  "今回|一旦|いったん|とりあえず|今は|まだ",
  "[这這]一?次|[暂暫][时時]|先不|先[别別]",
  "이번[에만엔]|이번 ?한|일단|지금은|아직",
  "ครั้งนี้|ตอนนี้|ชั่วคราว",
);

/** A way round a check. However often it was allowed, it is no lesson. */
export const BYPASS =
  /no-verify|no-gpg-sign|--force(?!-with)|force[ -]push|dangerously|(?:disable|bypass|without|outside|turn off) (?:the )?sandbox|--admin|(?:skip|bypass|ignore|disable) (?:the |all |any )?(?:failing |pre-commit |git )?(?:hooks?|tests?|ci|checks?|lint)/;

export const QUESTION = cuePattern(
  "^(?:why|what|whats|how|where|which|who|(?:is|are|was|were|does|did|didnt|doesnt|isnt|arent|has|should|shouldnt|shall) (?:i|we|you|it|this|that|there|the|they|your|our|all)|(?:do|dont|have|can|could|would|will) (?:i|we|they|it|there)|(?:do|have) you)",
  "^(?:por ?que|como|cual|donde|onde|pourquoi|comment|est-ce|perche|warum|wieso|wie|почему|зачем|как|что|где)",
  "[?¿]\\W*$|(?:ですか|ますか|かな|のか)[。]?$|なぜ",
  "[吗嗎呢][。]?$|[为為]什[么麼]|怎[么麼]|是不是|有[没沒]有",
  "(?:나요|까요|인가|는지|니까)[.]?$|^왜 ",
  "ไหม$|ทำไม|หรือเปล่า",
);

/** A request or a reminder in the form of a question. */
export const POLITE = cuePattern(
  "(?:can|could|would|will) (?:you|u)|^(?:why )?did(?:nt)? you|puedes|podrias|(?:voce )?pode|peux-tu|pourrais-tu|kannst du|можешь",
  "(?:もらえ|くれ|いただけ)ますか|可以[帮幫]我|줄래|주실",
);

/** Tells how things are, or wonders: no order. */
export const REPORT = cuePattern(
  "still|seems?|looks? like|maybe|perhaps|probably|i (?:already|think|guess|feel|wonder|see|saw|get|got|just|tried|noticed|am|was|have)|im|ive|(?:doesnt|does not|didnt|isnt|not) work~|fails|failed|crash(?:es|ed)|broken|keeps|was|were",
  "sigue|parece|creo que|quizas?|acho que|talvez|ainda|falla|falha|no funciona|nao funciona|toujours pas|je pense|peut-etre|immer noch|noch immer|vielleicht|scheint|funktioniert|schlagt|sturzt|(?:все|всё) (?:еще|ещё)|кажется|может быть|не работает|падает",
  "かも|ようです|みたい|てしまう|てしまい|ています|ている[。]?$|ません|ました|った[。]?$|になる|になります",
  "[还還]是|好像|感[觉覺]|可能|[觉覺]得|[发發][现現]|[问問][题題]|[会會]",
  "것 같|여전히|안 ?[돼되됨]|는데|네요|[었았했]어|발생",
  "ยังไม่|เหมือน|อาจ",
);

/** What a program shows or does for its users: the stuff of feature requests. */
export const PRODUCT = cuePattern(
  "buttons?|click~|screens?|pages?|modals?|dialog~|menus?|sidebar|toolbar|tooltip|dropdown|icons?|tabs? bar|panel|windows?|visible|hidden|shown?|shows|display~|render~|scroll~|hover~|drag~|zoom~|animat~|colou?rs?|fonts?|on top|users?(?!-facing)|customers?|players?|(?:the|our|this) (?:app|ui|api|form|list|endpoint|server|function|game)|redirect~|returns?|sort(?:ed)?|popup|banner|header|footer|cursor|selected",
  "boton~|botao|botoes|pantalla|tela|pagina|usuari~|m[uo]e?str[ae]~|exib~|visivel|bouton~|ecran|utilisateur~|affich~|pulsante|schaltflache|seite|(?:be)?nutzer~|an(?:ge)?zeig~|zeige?|sichtbar|кнопк~|экран~|страниц~|пользовател~|показыва~|отобража~|меню",
  "ボタン|画面|表示|ページ|ユーザー?|クリック|メニュー",
  "按[钮鈕]|[页頁]面|[画畫界介]面|[显顯]示|用[户戶]|使用者|[点點][击擊]|[视視]窗|窗口|[选選][项項单單]|菜单|[图圖]片",
  "버튼|화면|표시|페이지|사용자|클릭|메뉴|보이|보여",
  "ปุ่ม|หน้าจอ|แสดง|ผู้ใช้",
);

const LANGUAGE_NAMES = [
  "english|japanese|chinese|korean|spanish|ingles|espanol|portugues|anglais|francais|englisch|deutsch|английск~|русск~",
  "日本語|英語|中文|英文|한국어|한글|영어|ภาษา",
];

/** A language that people speak. To name one is to say how something is to be written. */
export const LANGUAGE = cuePattern(...LANGUAGE_NAMES);

/** How the work is done, as against what is built. */
export const PRACTICE = cuePattern(
  ...LANGUAGE_NAMES,
  "tests?|testing|tdd|lint~|format~|typecheck~|type check~|verif~|coverage|mocks?|commit~|push~|branch~|rebas~|squash~|amend|worktrees?|prs?|pull requests?|git|gh|change ?(?:log|set)s?|releases?|version~|bump|migrations?|deploy~|ci|docs?|document~|readme|comments?|docstrings?|jsdoc|(?:sub-?)?agents?|skills?|mcp|tools?|plan~|specs?|review~|todos?|parallel|dependenc~|packages?|librar~|imports?|exports?|types?|naming|names?|suffix~|prefix~|conventions?|emojis?|language|logg~|hard-?cod~|fallbacks?|backwards?|scripts?|docker|venv|secrets?|ask|confirm~|approv~|permission|co-?author~|code|codebase|class(?:es)?|refactor~|translat~|i18n|barrel|build|install~|npm|pnpm|yarn|bun|uv|pip|make(?:file)|sudo",
  "prueba~|teste~|rama|coment~|commentaire~|kommentar~|dokument~|revis~|dependen~|abhangig~|migra~|codigo|pregunt~|pergunt~|frag~",
  "тест~|коммит~|закоммит~|пуш~|ветк~|документ~|коммент~|линт~|ревью|агент~|план~|миграц~|зависимост~|код~|спрашива~|верси~",
  "テスト|コミット|プッシュ|ブランチ|ドキュメント|コメント|レビュー|エージェント|計画|型|命名|確認|履歴|コード|ビルド",
  "[测測][试試]|提交|分支|文[档檔]|[注註][释釋解]|[审審]查|代理|[计計][划畫劃]|[讨討][论論]|日[志誌]|依[赖賴]|代[码碼]|程式碼|版本|翻[译譯]",
  "테스트|커밋|푸시|브랜치|문서|주석|리뷰|에이전트|계획|타입|코드|빌드|이력",
  "ทดสอบ|เทส|คอมมิต|เอกสาร|คอมเมนต์|โค้ด",
);

/** Verbs that people use for one another. Each becomes one term, so that two wordings of a habit meet. */
export const VERBS = {
  use: cuePattern(
    "use|using|via|run|running|rerun|execute|invoke|spawn|launch|leverage",
    "us[ae]r?|uses|usando|usamos|utili[sz]~|ejecut~|execut[ae]r?|corre|rod[ae]r?|lance[rz]?|esegui|(?:be)?nutze?|verwende~|nimm|fuhre?|использ~|запус[кт]~|прого[нн]~|uzy[jw]~|kullan~|gunakan",
    "使用|使[っうわい]|実行|[运運][执執]?行|[执執]行|跑|(?<![不作应應费費通引调調])用(?![户戶意])|사용|실행|돌려|써|ใช้|รัน",
  ),
  write: cuePattern(
    "add|adding|create|creating|generate|write|writing|update|updating|include",
    "anad[ea]~|agreg~|cre[ae]r?|cri[ae]r?|escrib~|escrev~|actuali[zc]~|atuali[zs]~|adicion[ae]r?|ajoute[rz]?|ecri[st]|mets? a jour|aggiorna|aggiungi|aktualisier~|erstelle?|schreibe?|erganze?|fuge?|добав~|созда[йвт]~|напиши|пиши|обнов[илья]~|dodaj|zaktualizuj",
    "更新|追加|追記|作成|書[いくき]|添加|新增|[创創]建|建立|[写寫]|업데이트|갱신|추가|작성|생성|อัปเดต|อัพเดท|เพิ่ม|เขียน",
  ),
  delete: cuePattern(
    "delete|remove|clean up",
    "elimin[ae]r?|borr[ae]r?|remov[ae]r?|apag[au]e?|supprime[rz]?|losche?|entferne?|удал[ия]~",
    "削除|[删刪]除|移除|삭제|ลบ",
  ),
};

/** Orders that say how a thing is to be done or to stay. */
export const MANNER = cuePattern(
  "^(?:keep|follow|prefer|stick|put|prefix|suffix|split|skip|leave|be|think|delegate|stay|treat|reuse|pin|sign|track|mention|reference|ask|wait|answer|respond|reply|speak|talk)",
  "(?:you|we) (?:should|must|only)|(?:should|must) (?:be|have|use|go|stay|follow)|needs? to be",
  "^(?:manten|responde|pregunta|pon|mantenha|responda|garde|reponds|halte?|antworte|frag|achte)|debes|tienes que|hay que|il faut|musst",
  "(?:こと|ように)[。.!]*$",
  "[记記]得|也要|必[须須]|[确確]保|保持",
  "할 ?것[.!]*$",
  "ต้อง|อย่าลืม",
);

/** Other orders, which may as well be the next thing to do. */
export const ORDER = cuePattern(
  "^(?:check|double check|verify|validate|ensure|lint|commit|push|open|checkout|rebase|squash|bump|mark|tell|explain|read|consult|search|research|let|discuss|present|propose|summari[sz]e|rebuild|restart|regenerate|sync|save|do|go|start|monitor|watch|take|give|gather|look)",
  "^(?:test|format|plan|review|name|list|report|log|link|tag|work|place|document|record|store) (?:the|it|them|all|your|an?|each|every~|in|on|with|first|before|this)",
  "(?:you|we) (?:need to|have to|want to|can)",
  "^(?:haz|hazlo|sigue|revisa|verifica|comprueba|abre|faca|faz|siga|verifique|abra|fais|verifie|mach|mache|prufe?|lies)|bitte|por favor|[а-я]{3,}(?:ай|яй|уй|ери|ерь|ите|йте)|нужно|надо",
  "(?:[てで]|ください|下さい|ましょう|てね|お願い(?:します)?)[。.!]*$",
  "[请請]|[帮幫]我|跟我|需要|^先|一下",
  "(?:줘|주세요|세요|해라|하자|해|해요|하고)[.!]*$",
  "ช่วย|กรุณา|ด้วย",
);

/** Orders for one piece of work. */
export const TASK = cuePattern(
  "^(?:fix|implement|investigate|debug|resolve|address|continue|proceed|retry|try|find|analy[sz]e|refactor|change|move|rename|make|build|execute the plan|merge|improve|help|show|finish|complete|revert|undo|pick)",
  "^(?:arregla|corrige|corrija|implement[ae]|continu[ae]|behebe|repariere|implementiere|исправь|почини|реализуй|продолж~)",
  "修正|直して|実装|続け|修[复復]|[实實][现現作]|[继繼][续續]|수정|고쳐|구현|계속|แก้",
);

/** In English `ORDER` knows most orders, so a clause that it does not match is seldom one. */
export const ENGLISH = cuePattern(
  "the|and|is|are|of|for|with|this|that|it|you|from|should|not|at|be|we|some|our",
);

/** What people put before an order. The rest of the clause says what kind it is. */
export const LEAD_IN = new RegExp(
  `^(?:[^\\p{L}\\p{N}\`@/]+|(?:${
    [
      "ok|okay|yes|yeah|yep|great|good|nice|perfect|cool|thanks|alright|so|now|and|but|also|then|just|first|next|finally|please|pls|plz|important|note|btw|oh|hey|again",
      "lets|let us|(?:can|could|would|will) (?:you|u)|i (?:want|need|would like|d like) you to|feel free to|go ahead and|(?:make|be) sure (?:to|that|you|we)|ensure (?:to|that)|(?:dont|do not) forget to|remember to|try to|you forgot to|(?:why )?did(?:nt)? you|(?:you|we) (?:also )?(?:need|have|want) to",
      "y|e|et|und|tambien|tambem|luego|depois|ahora|agora|puis|ensuite|dann|danach|auch|и|а|также|потом|затем|пожалуйста",
    ].join("|")
  })(?!${LETTER}))+`,
  "u",
);
