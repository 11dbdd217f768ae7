// A clip's waveform, with the boundary, the suggested boundary and a player.

function shape(tag, attributes) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  return made;
}

function waveform({ start, end, peaks, wav, boundary, suggested }) {
  const x = (time) => (peaks.length * (time - start)) / (end - start);
  const upright = (kind, time) => shape("path", { class: kind, d: `M${x(time)} -100V100` });
  const picture = shape("svg", {
    viewBox: `0 -100 ${peaks.length} 200`,
    preserveAspectRatio: "none",
    role: "img",
    "aria-label": `Waveform of ${timeSpan(start, end)}`,
  });
  const outline = peaks.map((peak, at) => `${at + 0.5} ${peak + 1}`);
  outline.push(...peaks.map((peak, at) => `${at + 0.5} ${-peak - 1}`).reverse());
  picture.append(shape("path", { class: "sound", d: `M${outline.join("L")}Z` }));

  const legend = [span("remark", timeSpan(start, end))];
  for (const [kind, time] of Object.entries({ boundary, suggested })) {
    if (time === null) continue;
    picture.append(upright(kind, time));
    legend.push(span(`key ${kind}`, `${kind} ${time.toFixed(2)} s`));
  }

  const player = element("audio", { controls: true, preload: "none", src: `data:audio/wav;base64,${wav}` });
  // Loading fifty players at once takes seconds, so each waits until it is in view.
  new IntersectionObserver(([{ isIntersecting }]) => isIntersecting && (player.preload = "metadata")).observe(player);
  const playhead = picture.appendChild(shape("path", { class: "playhead" }));
  const follow = () => {
    playhead.setAttribute("d", player.ended ? "" : `M${x(start + player.currentTime)} -100V100`);
    if (!player.paused) requestAnimationFrame(follow);
  };
  player.onplay = () => {
    for (const other of document.querySelectorAll("audio")) if (other !== player) other.pause();
    follow();
  };
  picture.onclick = (event) => {
    const { left, width } = picture.getBoundingClientRect();
    player.currentTime = ((event.clientX - left) / width) * (end - start);
    player.play();
  };
  return element("div", { className: "waveform" }, picture, element("div", { className: "legend" }, player, legend));
}
