import type { Schemas } from "../../api/types";
import { chat } from "./chat";
import { namedSource } from "./named";
import { predictionsFile } from "./predictionsFile";
import type { SourceForm } from "./sourceForm";
import { wordList } from "./wordList";

export type SourceName = Schemas["NewSuggesterRequest"]["source"];

/** The form for each of the API's sources. */
const FORMS: Record<SourceName, SourceForm> = {
  word_list: wordList,
  file: predictionsFile,
  hugging_face: namedSource("A model that is already trained. It runs on this site.", {
    setting: "model",
    label: "Model",
    hint: "It is downloaded when it is first used.",
  }),
  text_classifier: namedSource("A model that is already trained to label texts. It runs on this site.", {
    setting: "model",
    label: "Model",
    hint: "It is downloaded when it is first used.",
  }),
  spacy: namedSource("A spaCy model that is installed on this site.", {
    setting: "model",
    label: "Pipeline",
    hint: "The site’s settings say which pipelines are offered.",
  }),
  ml_backend: namedSource("A model of your own behind a server, such as a Flair tagger.", {
    setting: "server",
    label: "Server",
    hint: "It is sent the text of each page that annotators are about to get, and the names of your labels.",
  }),
  chat,
  classifier: {
    about: "The model that this project trains. It says only whether a page is positive.",
    Fields: null,
    read: () => ({}),
  },
};

export const formOf = (source: string): SourceForm => FORMS[source as SourceName];
