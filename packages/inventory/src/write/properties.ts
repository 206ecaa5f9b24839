/** Text for a Java properties file, which is read as ISO-8859-1. */
export function propertyValue(text: string): string {
  const unicode = (char: string) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return text.replaceAll("\\", "\\\\").replace(/[^ -~]|[#"']/g, unicode);
}

export function propertyKey(text: string): string {
  return propertyValue(text).replace(/[ =:!]/g, "\\$&");
}
