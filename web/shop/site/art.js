const DRAWINGS = {
  mug: `<path d="M128 88h10a22 22 0 0 1 0 46h-10" fill="none" stroke="#a8482a" stroke-width="10"/>
    <path d="M54 70h78v74a16 16 0 0 1-16 16H70a16 16 0 0 1-16-16z" fill="#c65f3c"/>
    <path d="M54 70h78v26c-13 10-26-6-39 2s-26 4-39-2z" fill="#fdf3e3"/>
    <path d="M82 56c-7-9 7-13 0-23m22 23c-7-9 7-13 0-23" fill="none" stroke="#dcb49f" stroke-width="4" stroke-linecap="round"/>`,
  teapot: `<path d="M140 92c36-12 38 44 2 44" fill="none" stroke="#4f7259" stroke-width="9"/>
    <path d="M60 140c-22-4-22-34-38-52l10-5c12 10 16 24 30 24z" fill="#4f7259"/>
    <path d="M74 160c-34-22-30-84 26-84s60 62 26 84z" fill="#6f9479"/>
    <path d="M76 80c6-18 42-18 48 0z" fill="#4f7259"/><circle cx="100" cy="61" r="7" fill="#4f7259"/>
    <path d="M52 118q48 16 96 0" fill="none" stroke="#e9f0e4" stroke-width="4"/>`,
  vase: `<path d="M100 70c0-20-4-32-14-46m14 40c4-14 10-22 20-28" fill="none" stroke="#6f9479" stroke-width="3"/>
    <circle cx="85" cy="23" r="8" fill="#e0a63c"/><circle cx="122" cy="35" r="6" fill="#c65f3c"/>
    <path d="M89 58h22v24c30 16 34 56 13 78H76c-21-22-17-62 13-78z" fill="#3c5a99"/>
    <path d="M65 118h70m-70 12h70" stroke="#dfe6f5" stroke-width="3"/>`,
  bowl: `<path d="m92 100 66-52m-56 54 64-42" stroke="#7a5230" stroke-width="4" stroke-linecap="round"/>
    <path d="M80 148h40v12H80z" fill="#b9822a"/><path d="M36 96h128c-2 34-28 56-64 56s-62-22-64-56z" fill="#e0a63c"/>
    <path d="M36 96h128l-2 11H38z" fill="#fdf3e3"/>`,
};

export const PIECES = Object.keys(DRAWINGS);

export function draw(frame, id) {
  frame.classList.add(`art-${id}`);
  frame.innerHTML = `<svg viewBox="0 0 200 190" aria-hidden="true">
    <ellipse cx="100" cy="161" rx="56" ry="6" fill="#2b211b" opacity="0.1"/>${DRAWINGS[id]}</svg>`;
  return frame;
}
