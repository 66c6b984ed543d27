// The finished graph, as causeflow draws it: with its key, and no name over another.

/** Pixels for each of the picture's points. Under the least, names could not be read, so the picture scrolls. */
const SCALE = { least: 0.85, most: 1.8 };

export function createResultPicture(frame, zoom) {
  const applyZoom = () => frame.style.setProperty("--zoom", zoom.value);
  zoom.addEventListener("input", applyZoom);

  return {
    show(svg) {
      frame.hidden = zoom.parentElement.hidden = false;
      frame.innerHTML = svg;
      const { width, height } = frame.firstElementChild.viewBox.baseVal;
      const fitting = Math.min(frame.offsetWidth / width, frame.offsetHeight / height);
      frame.style.setProperty(
        "--width",
        `${Math.floor(width * Math.min(SCALE.most, Math.max(SCALE.least, fitting)))}px`,
      );
      zoom.value = 1;
      applyZoom();
      frame.scrollTo((frame.scrollWidth - frame.clientWidth) / 2, 0);
    },
    hide() {
      frame.hidden = zoom.parentElement.hidden = true;
      frame.replaceChildren();
    },
  };
}
