// What the page remembers. A browser may refuse storage, and then it remembers nothing.

type Area = 'localStorage' | 'sessionStorage';

export function recall(area: Area, name: string): string {
  try {
    return window[area].getItem(`statecraft.1.page.${name}`) ?? '';
  } catch {
    return '';
  }
}

export function remember(area: Area, name: string, value: string): void {
  try {
    window[area].setItem(`statecraft.1.page.${name}`, value);
  } catch {
    // There is nothing else to keep it in.
  }
}
