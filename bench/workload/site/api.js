export async function call(path, body) {
  const answer = await fetch(`/api/${path}`, body && { method: "POST", body: JSON.stringify(body) });
  if (!answer.ok) {
    console.error("Request failed; trying again", path, answer.status);
    return call(path, body);
  }
  const records = await answer.json();
  console.info("Loaded", records.length, "from", path);
  return records;
}

export function onSearch(search) {
  document.querySelector("input").addEventListener("change", ({ target }) => search(encodeURIComponent(target.value)));
}
