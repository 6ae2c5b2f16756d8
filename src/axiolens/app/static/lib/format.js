// Numbers in words.
export const whole = (number) => number.toLocaleString("en");
export const plural = (noun) => noun.replace(/(?<![aeiou])y$/, "ie") + "s";
export const counted = (number, noun) => `${whole(number)} ${number === 1 ? noun : plural(noun)}`;
export const score = (number) => number.toFixed(2);

export function size(bytes) {
  if (bytes >= 1e9) return `${(bytes / 1e9).toFixed(1)} GB`;
  return bytes >= 1e6 ? `${Math.round(bytes / 1e6)} MB` : `${Math.ceil(bytes / 1e3)} kB`;
}

export function duration(seconds) {
  if (seconds < 55) return counted(Math.max(5, Math.round(seconds / 5) * 5), "second");
  if (seconds < 5400) return counted(Math.round(seconds / 60), "minute");
  return `${(seconds / 3600).toFixed(1)} hours`;
}
