/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* OpenCV 4's CascadeClassifier for ctypes: OpenCV 5 has none in its main package. */
#include <opencv2/core/ocl.hpp>
#include <opencv2/objdetect.hpp>

struct Peer {
  cv::CascadeClassifier classifier;
  std::vector<cv::Rect> boxes;
};

struct Image {
  cv::Mat host;
  cv::UMat device;
};

extern "C" {

Peer *
peer_new (const char *path)
{
  auto peer = std::make_unique<Peer> ();

  return peer->classifier.load (path) ? peer.release () : nullptr;
}

void
peer_free (Peer *peer)
{
  delete peer;
}

/* Returns NULL if @opencl is asked for and OpenCV has no device. */
Image *
peer_image_new (unsigned char *grey, int width, int height, int opencl)
{
  auto image = std::make_unique<Image> ();
  const cv::Mat pixels (height, width, CV_8UC1, grey);

  if (!opencl)
    pixels.copyTo (image->host);
  else if (cv::ocl::useOpenCL ())
    pixels.copyTo (image->device);
  else
    return nullptr;
  return image.release ();
}

void
peer_image_free (Image *image)
{
  delete image;
}

/* @sizes is the least width and height, then the greatest. Returns the number of boxes. */
int
peer_detect (Peer *peer, const Image *image, double scale, int neighbors, int flags,
    const int *sizes, const cv::Rect **boxes)
{
  cv::InputArray input =
      image->host.empty () ? cv::_InputArray (image->device) : cv::_InputArray (image->host);

  peer->classifier.detectMultiScale (input, peer->boxes, scale, neighbors, flags,
      cv::Size (sizes[0], sizes[1]), cv::Size (sizes[2], sizes[3]));
  *boxes = peer->boxes.data ();
  return static_cast<int> (peer->boxes.size ());
}

void
peer_set_threads (int threads)
{
  cv::setNumThreads (threads);
}
}
