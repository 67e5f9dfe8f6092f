// The header and the bar at the bottom: where the work stands, and what can be done next.

import { quoted } from "./direction.js";
import { byId, element, setText } from "./dom.js";
import { topicText } from "./prompts.js";
import { without } from "./topics.js";
import { NO_LINK } from "./work.js";

export function drawRefusal(reason) {
  byId("refusal").hidden = !reason;
  byId("refusal").firstChild.textContent = reason;
}

export function drawHeader({ name, annotator, documents, adjudicates }, work) {
  const at = documents.findIndex(({ number }) => number === work.number);
  const size = work.sentences.length;
  const decided = size - work.undecided().length;
  const id = documents[at]?.id ?? "";
  document.title = `${id} · ${annotator} · ${name}`;
  document.body.classList.toggle("finished", decided === size);
  setText(byId("title"), id);
  setText(byId("place"), `${at + 1} of ${documents.length}`);
  setText(byId("annotator"), annotator);
  setText(byId("count"), decided === size ? "Finished" : `${decided} of ${size} decided`);
  Object.assign(byId("progress"), { max: size, value: decided });
  byId("finish").hidden = decided === size;
  byId("onward").hidden = decided < size;
  enable("previousDocument", at > 0);
  enable("nextDocument", at < documents.length - 1);
  byId("tree-page").href = `tree#${work.number}`;
  Object.assign(byId("adjudication-page"), { href: `adjudication#${work.number}`, hidden: !adjudicates });
}

export function drawBar({ work, cursor, prompt, note }) {
  const sentence = work.sentences[cursor];
  const hasLink = work.targetOf(cursor) !== NO_LINK;
  setText(byId("spoken"), `Sentence ${cursor + 1}: ${sentence.text}`);
  drawMessage([prompt?.hint ?? note ?? describe(work, cursor)].flat());
  setText(byId("keep-label"), hasLink ? "Keep" : "No link");
  setText(byId("replace-label"), hasLink ? "Replace" : "Add link");
  enable("unlink", hasLink);
  enable("chooseTarget", cursor < work.sentences.length - 1);
  enable("join", cursor > 0);
  enable("undo", work.done.length);
  enable("redo", work.undone.length);
  const topics = prompt ? [] : sentence.topics;
  byId("topics").replaceChildren(...topics.map((topic, at) => chip(sentence, topic, at)));
  const { offer } = sentence;
  const isOffered = offer && !prompt && without([offer], sentence.topics).length;
  byId("offer").hidden = !isOffered;
  byId("offered").replaceChildren(isOffered ? quoted(topicText(sentence, offer)) : "");
  byId("actions").hidden = Boolean(prompt);
  byId("prompt").hidden = !prompt;
  document.body.classList.toggle("asking", Boolean(prompt));
}

/** The page's own words, and perhaps a sentence that they quote. */
function drawMessage([own, sentence = ""]) {
  if (byId("message").textContent === own + sentence) return;
  byId("message").replaceChildren(element("span", "", own), quoted(sentence));
}

function describe(work, index) {
  const target = work.targetOf(index);
  const isOpen = work.verdictOn(index) === "undecided";
  if (target !== NO_LINK) {
    const link = `${index + 1} → ${target + 1}`;
    return [`${isOpen ? "Proposed" : "Your link"}, ${link}: `, work.sentences[target].text];
  }
  if (!isOpen) return `You gave sentence ${index + 1} no link.`;
  if (index === work.sentences.length - 1) return "The last sentence can have topics, but no link.";
  return `Nothing is proposed. Does a later sentence carry on the topic of ${index + 1}?`;
}

function chip(sentence, topic, at) {
  const text = topicText(sentence, topic);
  const button = element("button", "", element("span", "quiet", topic.kind));
  button.append(quoted(text), "×");
  button.title = button.ariaLabel = `Remove the ${topic.kind} “${text}”`;
  Object.assign(button.dataset, { action: "unmark", argument: at });
  return element("li", "", button);
}

function enable(action, isPossible) {
  document.querySelector(`[data-action="${action}"]`).disabled = !isPossible;
}
