<!-- A coloured square. The colour depends only on `directory`, so it is the same in every view. -->
<script lang="ts">
  const { directory }: { directory: string } = $props();

  const COLORS = [
    "#d9772b",
    "#5b8def",
    "#9b62d1",
    "#3aa68a",
    "#d9587b",
    "#b8962e",
    "#3a9fc4",
    "#7f9c3a",
  ];

  function hashText(text: string): number {
    let hash = 0;
    for (const character of text) {
      hash = (hash * 31 + character.charCodeAt(0)) % 9973;
    }
    return hash;
  }
</script>

<i style:background={COLORS[hashText(directory) % COLORS.length]}></i>

<style>
  i {
    flex: none;
    width: 9px;
    height: 9px;
    border-radius: 3px;
  }
</style>
