// JSON's strings are TOML's too, but for the delete character and half a surrogate pair.
const tomlString = (text) => JSON.stringify(text.replace(/\p{Surrogate}/gu, "\ufffd")).replaceAll("\x7f", "\\u007f");

function tomlValue(value) {
  if (!Array.isArray(value)) return typeof value === "string" ? tomlString(value) : String(value);
  return `[\n${value.map((item) => `    ${tomlValue(item)},\n`).join("")}]`;
}

const tomlLines = (entry) =>
  Object.entries(entry)
    .filter(([, value]) => value != null && value.length !== 0)
    .map(([key, value]) => `${key} = ${tomlValue(value)}\n`)
    .join("");

function topicsFileText({ issue, topic, ...settings }) {
  const tables = (name, entries) => entries.map((entry) => `\n[[${name}]]\n${tomlLines(entry)}`).join("");
  const header = "# Issues and topics for `plaudit report --topics`. To drop an issue, add drop = true to it.\n";
  return header + tomlLines(settings) + tables("issue", issue) + tables("topic", topic);
}
