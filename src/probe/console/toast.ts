const element = document.getElementById("toast")!;
let hiding: ReturnType<typeof setTimeout> | undefined;

export const hideToast = () => element.hidden = true;

export function toast(text: string): void {
  Object.assign(element, { textContent: text, hidden: false, onclick: hideToast });
  clearTimeout(hiding);
  hiding = setTimeout(hideToast, 8000);
}
